/* Sparse rows, and a dense layer's products with them. */
#ifndef GLIA_TENSOR_CSR_H
#define GLIA_TENSOR_CSR_H

#include "tensor/product.h"

/* `count` rows: `order` from place `first` on, or without it the rows from `first` on. */
static inline glia_csr glia_csr_rows(glia_csr all, const uint32_t *order, size_t first,
                                     size_t count) {
    all.rows = count;
    all.starts += order ? 0 : first;
    all.order = order ? order + first : NULL;
    return all;
}

size_t glia_csr_entries(const glia_csr *rows);

static inline double glia_csr_square(glia_csr_row row) {
    double square = 0;
    for (size_t k = 0; k < row.count; k++)
        square += (double)row.values[k] * (double)row.values[k];
    return square;
}

/* out = g(in weights + biases) */
void glia_csr_forward(glia_affine affine, const glia_csr *in, glia_pointwise function,
                      const glia_matrix *out);

/* Adds the gradient of the weights and the biases to a flat array. */
void glia_csr_gather(const glia_affine *affine, const glia_csr *in, const glia_matrix *deltas,
                     const glia_update *update);

#endif
