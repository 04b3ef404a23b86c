/* A dense layer's products with sparse rows. A single unit's weights lie in a row. */
#include "simd/tile.h"

INLINE void multiply_tile(const glia_csr_product *product, size_t row, size_t column,
                          size_t vectors) {
    const glia_csr_row in = glia_csr_row_at(&product->in, row);
    const float *weights = product->weights.data + glia_panels_offset(&product->weights, 0, column);
    vec sums[ROW_VECTORS];
    FOR_EACH_SUM (i, 1, vectors)
        sums[i] = vec_load(product->bias + column + i * LANES);
    for (size_t k = 0; k < in.count; k++)
        tile_add(in.values + k, 0, weights + (size_t)in.indices[k] * GLIA_PANEL,
                 product->weights.panel_stride, sums, 1, vectors);
    FOR_EACH_SUM (i, 1, vectors)
        vec_store(product->out.data + row * product->out.stride + column + i * LANES, sums[i]);
}

INLINE void scatter_tile(const glia_csr_product *product, size_t row, size_t column,
                         size_t vectors) {
    const glia_csr_row in = glia_csr_row_at(&product->in, row);
    const glia_panels to = product->weights;
    vec deltas[ROW_VECTORS];
    FOR_EACH_SUM (i, 1, vectors)
        deltas[i] = vec_load(product->out.data + row * product->out.stride + column + i * LANES);
    for (size_t k = 0; k < in.count; k++) {
        float *first = to.data + glia_panels_offset(&to, in.indices[k], column);
        const vec value = vec_splat(in.values[k]);
        FOR_EACH_SUM (i, 1, vectors) {
            float *at = first + vector_offset(i, to.panel_stride);
            vec_store(at, vec_fma(value, deltas[i], vec_load(at)));
        }
    }
}

INLINE size_t vectors_from(const glia_block *block, size_t column) {
    return glia_divide_up(glia_min(block->column_end - column, ROW_COLUMNS), LANES);
}

void KERNEL(multiply_csr)(const glia_csr_product *product, const glia_block *block) {
    const glia_matrix out = product->out;
    for (size_t row = block->row; out.columns == 1 && row < block->row_end; row++)
        out.data[row * out.stride] =
            product->bias[0] +
            glia_csr_dot(glia_csr_row_at(&product->in, row), product->weights.data);
    for (size_t column = block->column; out.columns > 1 && column < block->column_end;
         column += ROW_COLUMNS)
        for (size_t row = block->row; row < block->row_end; row++)
            WITH_CONSTANT(vectors_from(block, column), ROW_VECTORS, multiply_tile, product, row,
                          column);
}

void KERNEL(scatter_csr)(const glia_csr_product *product, const glia_block *block) {
    const glia_matrix out = product->out;
    for (size_t row = block->row; out.columns == 1 && row < block->row_end; row++)
        glia_csr_add(product->weights.data, out.data[row * out.stride],
                     glia_csr_row_at(&product->in, row));
    for (size_t column = block->column; out.columns > 1 && column < block->column_end;
         column += ROW_COLUMNS)
        for (size_t row = block->row; row < block->row_end; row++)
            WITH_CONSTANT(vectors_from(block, column), ROW_VECTORS, scatter_tile, product, row,
                          column);
}
