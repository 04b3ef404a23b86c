/* The values of an SVM's kernel function between a batch of rows and a set of vectors. A value's
 * bits do not depend on what else is in the batch or the set. */
#ifndef GLIA_TENSOR_KERNEL_ROWS_H
#define GLIA_TENSOR_KERNEL_ROWS_H

#include "tensor/csr.h"
#include "tensor/distance.h"

/* One non-zero of a set of vectors. All three are floats, so that they can lie among parameters. */
typedef struct glia_posting {
    float feature, owner, value;
} glia_posting;

/* Sparse vectors as an inverted index: a row meets only the vectors that share a feature with it.
 */
typedef struct glia_postings {
    glia_posting *list; /* By rising feature. NULL for dense vectors. */
    size_t count;
    float *squares; /* Each vector's squared length, as the sum of two floats. */
    double *sums;   /* Room for a number for each vector, */
    size_t rooms;   /* so many times. */
} glia_postings;

typedef struct glia_vectors {
    glia_kernel_function function;
    glia_centres dense; /* Its count is that of sparse vectors too. */
    bool subtracts;     /* See glia_vectors_would_cancel. */
    glia_postings sparse;
} glia_vectors;

/* Whether a Gaussian of dense vectors needs its distances by subtraction. */
bool glia_vectors_would_cancel(const glia_vectors *vectors);

/* Fills the list, its count and the squares. `spare` has room for as many postings. */
void glia_postings_fill(glia_postings *postings, const glia_csr *vectors, glia_posting *spare);

/* The rows are `sparse` if that has starts, which needs sparse vectors, and otherwise `in`. `notes`
 * has GLIA_PANEL columns. */
void glia_kernel_rows(const glia_vectors *vectors, const glia_engine *engine, const glia_matrix *in,
                      const glia_csr *sparse, const glia_matrix *notes, const glia_matrix *out);

#endif
