/* The products of a single unit, whose weights are stored as a row. */
#include "simd/dots.h"

void KERNEL(multiply_column)(const glia_matrix *in, float *weights, const float *bias,
                             glia_pointwise function, const glia_matrix *out) {
    const glia_panels rows = {in->data, in->stride, GLIA_PANEL};
    for (size_t first = 0; first < in->rows; first += LANES) {
        const vec sums = in->rows == 1 ? dot(weights, in->data, in->columns)
                                       : dot_rows_from(weights, rows, in->columns, first, in->rows);
        const vec outputs = vec_activate(function, sums + bias[0]);
        for (size_t i = 0; i < glia_min(LANES, in->rows - first); i++)
            vec_store(out->data + (first + i) * out->stride, vec_splat(outputs[i]));
    }
}

INLINE void combine(const glia_product *product, size_t column, size_t vectors) {
    const glia_panels b = product->b;
    const size_t corner = glia_panels_offset(&product->c, 0, column);
    const float *row = b.data + glia_panels_offset(&b, 0, column);
    vec sums[ROW_VECTORS];
    tile_start(product, corner, column, sums, 1, vectors);
    for (size_t k = 0; k < product->depth; k++, row += b.row_stride)
        tile_add(product->a + k * product->a_depth_stride, 0, row, b.panel_stride, sums, 1,
                 vectors);
    const size_t last = vectors - 1;
    sums[last] = vec_keep(vec_inside(column + last * LANES, product->columns), sums[last]);
    tile_finish(product, corner, sums, 1, vectors);
}

void KERNEL(combine_rows)(const glia_product *product, const glia_block *block) {
    for (size_t column = block->column; column < block->column_end; column += ROW_COLUMNS) {
        const size_t vectors =
            glia_divide_up(glia_min(block->column_end - column, ROW_COLUMNS), LANES);
        WITH_CONSTANT(vectors, ROW_VECTORS, combine, product, column);
    }
}
