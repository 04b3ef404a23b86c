/* Cholesky's factorisation G = U'U with pivoting, for a G that may be singular. */
#ifndef GLIA_TENSOR_CHOLESKY_H
#define GLIA_TENSOR_CHOLESKY_H

#include "tensor/gram.h"

typedef struct glia_cholesky {
    const glia_engine *engine;
    size_t size, rank;
    size_t *order; /* The pivots, and then the columns that depend on them. */
    /* U, rank x size. Columns keep their places, and each row's entry at its own pivot is held
     * apart in `diagonal`. */
    double *rows, *diagonal;
    double *nulls; /* An orthonormal basis of the null space, but for G's columns of zeros. */
    size_t null_count;
} glia_cholesky;

/* Factorises the first `size` rows and columns of `gram`, and spoils it. A column depends on the
 * others if they leave at most `tolerance` of its diagonal unexplained, so units do not matter. */
bool glia_cholesky_new(glia_cholesky *factor, glia_arena *arena, glia_gram *gram, size_t size,
                       double tolerance, glia_error *error);

/* These work in place on `count` vectors that lie end to end. The first solves U'y = b, and the
 * second finds the shortest x with U x = y, so one after the other they solve G x = b. */
void glia_cholesky_forward(const glia_cholesky *factor, double *vectors, size_t count);
void glia_cholesky_back(const glia_cholesky *factor, double *vectors, size_t count);

#endif
