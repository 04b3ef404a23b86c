/* The weighted means and centred products of the encoded columns, in double precision. */
#ifndef GLIA_TRAIN_MOMENTS_H
#define GLIA_TRAIN_MOMENTS_H

#include "tensor/cholesky.h"
#include "train/examples.h"

/* A column that the others explain to a millionth of its deviation depends on them. A finer
 * difference would be lost in the network's floats. */
#define GLIA_LEAST_VARIANCE 1e-12

typedef struct glia_moments {
    const glia_examples *examples;
    size_t inputs, size; /* The input features come first, then any target features. */
    glia_gram products;  /* A last row and column hold the plain sums. */
    double *means; /* Until the end, a point near the means that the rows are measured from. */
    double weight; /* Of the rows that were added. */
    double *row;
} glia_moments;

/* `hidden` is 0, or the number of units whose outputs stand in for the inputs. */
bool glia_moments_start(glia_moments *moments, glia_arena *arena, const glia_engine *engine,
                        const glia_examples *examples, size_t hidden, bool with_targets,
                        glia_error *error);

/* Adds the example at `place`, with its hidden outputs or NULL. */
void glia_moments_add(glia_moments *moments, size_t place, const float *hidden);

/* Turns the sums into means and covariances. A constant column's are exactly zero. */
void glia_moments_finish(glia_moments *moments);

/* Names a numeric input that the factor of the covariances shows to depend on others. */
void glia_note_dependence(const glia_cholesky *factor, const glia_side *side,
                          const glia_data *data);

#endif
