/* For the tests of kernels: every table, and matrices to run them on. */
#ifndef GLIA_TESTS_TABLES_H
#define GLIA_TESTS_TABLES_H

#include "support/support.h"

#include "tensor/matrix.h"

/* AVX-512's tile shapes in portable code, so that they are swept on every processor. */
extern const glia_kernels glia_wide_table;

#define FOR_EACH_TABLE(kernels)                                                                    \
    for (const glia_kernels *(kernels) = &glia_wide_table; kernels; (kernels) = next_table(kernels))

static inline const glia_kernels *next_table(const glia_kernels *kernels) {
    size_t index = 0;
    while (kernels != &glia_wide_table && glia_kernels_at(index++) != kernels)
        continue;
    return glia_kernels_at(index);
}

/* Numbers in (-size, size), a `density` of them not zero, and zeros in the padding. The block ends
 * where the matrix does, so that the sanitizer sees any read past it. */
static inline glia_matrix random_matrix(size_t rows, size_t columns, double size, double density) {
    const size_t stride = glia_round_up(columns, GLIA_PANEL);
    const glia_matrix matrix = {zeroed(rows * stride, sizeof(float)), rows, columns, stride};
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            matrix.data[i * stride + j] = uniform(0, 1) < density ? (float)uniform(-size, size) : 0;
    return matrix;
}

static inline double element(glia_matrix matrix, size_t row, size_t column) {
    return matrix.data[row * matrix.stride + column];
}

static inline glia_matrix copy_of(glia_matrix matrix) {
    const size_t count = matrix.rows * matrix.stride;
    matrix.data = memcpy(zeroed(count, sizeof(float)), matrix.data, count * sizeof(float));
    return matrix;
}

static inline void assert_zero_padding(glia_matrix matrix) {
    for (size_t i = 0; i < matrix.rows; i++)
        for (size_t j = matrix.columns; j < matrix.stride; j++)
            assert_near(element(matrix, i, j), 0, 0);
}

#endif
