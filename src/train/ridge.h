/* Ridge regression of the targets on the inputs, from their moments. */
#ifndef GLIA_TRAIN_RIDGE_H
#define GLIA_TRAIN_RIDGE_H

#include "train/loop.h"
#include "train/moments.h"

typedef struct glia_ridge {
    const glia_moments *moments;
    double penalty;   /* On the mean loss. */
    double tolerance; /* As for glia_cholesky_new. */
    glia_cholesky factor;
    double *weights; /* Targets x inputs. */
    double loss;     /* The mean squared error over 2. */
} glia_ridge;

/* Given the first three members. It spoils `products`, which are the moments' or a copy. */
bool glia_ridge_solve(glia_ridge *ridge, glia_arena *arena, glia_gram *products, glia_error *error);

double glia_ridge_bias(const glia_ridge *ridge, size_t target);

/* Writes the solution, times `gain` and with `shift` added to the biases, into a dense layer. */
void glia_ridge_store(const glia_ridge *ridge, const glia_layer *layer, float *parameters,
                      double gain, double shift);

/* Estimates the degrees of freedom that a solution has used. Returns NaN after a failure. */
double glia_ridge_freedom(const glia_ridge *ridge, glia_arena *arena, glia_error *error);

/* Reports that so many of the training rows have been added, if a report is due after `added` more
 * than at the last call. Returns whether the caller wants the rest. */
bool glia_ridge_report(glia_training *training, const glia_moments *moments, size_t done,
                       size_t added);

#endif
