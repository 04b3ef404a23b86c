/* A change of coordinates for the parameters of a single dense layer, in which its inputs are
 * centred and uncorrelated. L-BFGS then takes about as few steps on collinear and badly scaled
 * columns as on clean ones. Vectors hold each unit's weights in turn, and then the biases. */
#ifndef GLIA_TRAIN_WHITENING_H
#define GLIA_TRAIN_WHITENING_H

#include "tensor/cholesky.h"
#include "train/learner.h"

typedef struct glia_whitening {
    size_t inputs,
        units; /* Both 0 for a network that it does not serve; it then changes nothing. */
    const glia_kernels *kernels;
    const double *means;
    double root;          /* Of the curvature that the loss adds. */
    glia_cholesky factor; /* Empty if the inputs are too many, and are only centred. */
} glia_whitening;

bool glia_whitening_new(glia_whitening *whitening, glia_learner *learner,
                        const glia_examples *examples, glia_error *error);

/* Takes a gradient into the new coordinates, and a direction back out of them. */
void glia_whiten(const glia_whitening *whitening, double *gradient);
void glia_unwhiten(const glia_whitening *whitening, double *direction);

#endif
