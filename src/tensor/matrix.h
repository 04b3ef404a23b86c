/* Making and viewing the matrices that kernels work on. */
#ifndef GLIA_TENSOR_MATRIX_H
#define GLIA_TENSOR_MATRIX_H

#include "base/memory.h"
#include "simd/kernels.h"

#include <string.h>

static inline size_t glia_shape_size(glia_shape shape) {
    size_t size = 1;
    for (size_t i = 0; i < shape.rank; i++)
        size = glia_times(size, shape.sizes[i]);
    return size;
}

/* "28x28x1" */
typedef struct glia_shape_text {
    char text[64];
} glia_shape_text;

glia_shape_text glia_spell_shape(glia_shape shape);

/* An odd number of cache lines, so that the rows of a column spread over all the cache's sets. */
static inline size_t glia_matrix_stride(size_t columns) {
    return (glia_divide_up(columns, GLIA_PANEL) | 1) * GLIA_PANEL;
}

/* Zeroed. */
static inline bool glia_matrix_new(glia_matrix *matrix, glia_arena *arena, size_t rows,
                                   size_t columns, glia_error *error) {
    const size_t stride = glia_matrix_stride(columns);
    *matrix = (glia_matrix){glia_allocate(arena, glia_times(rows, stride), sizeof(float), error),
                            rows, columns, stride};
    return matrix->data != NULL;
}

static inline float *glia_matrix_row(glia_matrix matrix, size_t row) {
    return matrix.data + row * matrix.stride;
}

static inline glia_matrix glia_matrix_rows(glia_matrix matrix, size_t first, size_t rows) {
    return (glia_matrix){glia_matrix_row(matrix, first), rows, matrix.columns, matrix.stride};
}

static inline glia_panels glia_matrix_panels(glia_matrix matrix) {
    return (glia_panels){matrix.data, matrix.stride, GLIA_PANEL};
}

/* Copies to or from an array without padding. */
static inline void glia_matrix_read(glia_matrix matrix, float *to) {
    for (size_t row = 0; row < matrix.rows; row++)
        memcpy(to + row * matrix.columns, glia_matrix_row(matrix, row),
               matrix.columns * sizeof *to);
}

static inline void glia_matrix_write(glia_matrix matrix, const float *from) {
    for (size_t row = 0; row < matrix.rows; row++)
        memcpy(glia_matrix_row(matrix, row), from + row * matrix.columns,
               matrix.columns * sizeof *from);
}

/* A matrix of parameters, in contiguous panels, at `offset` in a flat array. The gradient and the
 * optimiser's moments are further arrays of the same layout. Padding is zero in all of them. */
typedef struct glia_tensor {
    size_t offset, rows, columns;
} glia_tensor;

static inline size_t glia_tensor_elements(glia_tensor tensor) {
    return tensor.rows * tensor.columns;
}

/* A single column is stored as a row. Padded to a panel, it would take 16 times the room. */
static inline glia_tensor glia_tensor_as_stored(glia_tensor tensor) {
    return tensor.columns == 1 ? (glia_tensor){tensor.offset, 1, tensor.rows} : tensor;
}

static inline size_t glia_tensor_size(glia_tensor tensor) {
    const glia_tensor stored = glia_tensor_as_stored(tensor);
    return glia_times(stored.rows, glia_round_up(stored.columns, GLIA_PANEL));
}

static inline glia_panels glia_tensor_panels(glia_tensor tensor, float *flat) {
    return (glia_panels){flat + tensor.offset, GLIA_PANEL,
                         glia_tensor_as_stored(tensor).rows * GLIA_PANEL};
}

/* Where an element lies in the flat array. */
static inline size_t glia_tensor_index(glia_tensor tensor, size_t row, size_t column) {
    const glia_panels layout = {NULL, GLIA_PANEL, tensor.rows * GLIA_PANEL};
    return tensor.offset + (tensor.columns == 1 ? row : glia_panels_offset(&layout, row, column));
}

/* Copies to or from a row-major array without padding. Do nothing if that is NULL. */
void glia_tensor_read(glia_tensor tensor, const float *flat, float *to);
void glia_tensor_write(glia_tensor tensor, float *flat, const float *from);

void glia_tensor_get_column(glia_tensor tensor, const float *flat, size_t column, float *to);
void glia_tensor_set_column(glia_tensor tensor, float *flat, size_t column, const float *from);

#endif
