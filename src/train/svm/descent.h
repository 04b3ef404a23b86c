/* A linear machine by coordinate descent on the dual (Hsieh et al., 2008), in time by the data.
 * That needs the bias to be one more weight, and so to be penalised. Here the penalty is on its
 * distance from an anchor, which follows it after each pass: the method of multipliers. The optimum
 * is then that of the exact solver. */
#ifndef GLIA_TRAIN_SVM_DESCENT_H
#define GLIA_TRAIN_SVM_DESCENT_H

#include "train/examples.h"
#include "train/svm/dual.h"

/* What all the machines share. Dense rows are centred, which leaves the problem as it is. */
typedef struct glia_linear_rows {
    const glia_kernels *kernels;
    glia_matrix dense;
    glia_csr sparse;
    size_t width;
    double *means;  /* NULL for sparse rows. */
    float *squares; /* By row of the data. */
    double mean_square;
} glia_linear_rows;

bool glia_linear_rows_new(glia_linear_rows *rows, glia_arena *arena, const glia_engine *engine,
                          const glia_examples *examples, glia_error *error);

typedef struct glia_descender {
    const glia_linear_rows *rows;
    glia_coordinate *coordinates;
    float *weights;
} glia_descender;

bool glia_descender_new(glia_descender *descender, glia_arena *arena, const glia_linear_rows *rows,
                        size_t variables, glia_error *error);

/* Starts from zero, and leaves w in `weights`. The dual's sums are found only on request. */
void glia_descend(const glia_descender *descender, glia_dual *dual, glia_random random,
                  bool finds_sums, glia_pulse pulse);

#endif
