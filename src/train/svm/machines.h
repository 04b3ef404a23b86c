/* The machines of a model: one for each pair of classes, class or target. */
#ifndef GLIA_TRAIN_SVM_MACHINES_H
#define GLIA_TRAIN_SVM_MACHINES_H

#include "train/loop.h"
#include "train/svm/dual.h"
#include "train/svm/platt.h"

enum { GLIA_FOLDS = 5 };

typedef struct glia_solution {
    float *coefficients;            /* One for each of the machine's rows. */
    double bias, objective, square; /* The last is |w|^2. */
    glia_sigmoid sigmoid;
    bool has_converged, is_noisy, has_overflowed;
} glia_solution;

typedef struct glia_machines {
    glia_training *training;
    size_t count;
    bool is_pairwise;     /* There are more than two classes, and they meet in pairs. */
    uint32_t *order;      /* The training rows, by class. */
    size_t *class_starts; /* In `order`. */
    size_t sides, most_rows;
    glia_solution *solutions;
} glia_machines;

bool glia_machines_plan(glia_machines *machines, glia_training *training, glia_arena *scratch,
                        glia_error *error);

glia_kernel_function glia_kernel_function_of(const glia_options *options);

/* A machine's rows are two stretches of `order`, of which the second may be empty. */
typedef struct glia_stretches {
    size_t firsts[2], counts[2];
} glia_stretches;

glia_stretches glia_machine_rows(const glia_machines *machines, size_t machine);

static inline size_t glia_stretches_place(const glia_stretches *own, size_t i) {
    return i < own->counts[0] ? own->firsts[0] + i : own->firsts[1] + i - own->counts[0];
}

/* Fills a dual with a feasible start. The rows of `fold` take no part, unless it is GLIA_FOLDS.
 * `cells` has room for a row of targets. */
void glia_machine_pose(const glia_machines *machines, size_t machine, size_t fold, double *cells,
                       glia_dual *dual);

/* What a solved dual's coefficients and bias are to be divided by. */
double glia_dual_divisor(const glia_dual *dual);

/* Fills the solutions, and for a linear kernel the weights of the model's first layer. Returns in
 * `is_whole` whether the caller let it finish. */
bool glia_machines_solve(const glia_machines *machines, bool *is_whole, glia_error *error);

/* Lists the support vectors, by class, and fills the history. */
bool glia_machines_record(const glia_machines *machines, bool is_whole, glia_examples *support,
                          glia_arena *scratch, glia_error *error);

/* Writes the solutions into the layers after the kernel's. */
void glia_machines_store(const glia_machines *machines, const glia_examples *support);

#endif
