/* A block of a product, one row at a time. With no other rows to share it, each weight is used
 * once, so the cost is that of reading the weights: those that a zero would multiply, which after
 * a ReLU are most, are never read. */
#include "simd/tile.h"

enum { ROW_VECTORS = 8, ROW_COLUMNS = ROW_VECTORS * LANES, MASK_BITS = 64 };

/* Bit i says whether a[i] is not zero, for the first `count` of a padded row. */
INLINE uint64_t nonzero_mask(const float *a, size_t count) {
    uint64_t mask = 0;
    if (count >= MASK_BITS) {
        GLIA_UNROLL
        for (size_t i = 0; i < MASK_BITS; i += LANES)
            mask |= (uint64_t)vec_nonzero_bits(vec_load(a + i)) << i;
        return mask;
    }
    for (size_t i = 0; i < count; i += LANES)
        mask |= (uint64_t)vec_nonzero_bits(vec_load(a + i)) << i;
    return mask & ((UINT64_C(1) << count) - 1);
}

INLINE void run_row(const glia_product *product, glia_panels b, size_t row, size_t column,
                    size_t vectors) {
    const size_t corner = glia_panels_offset(&product->c, row, column);
    const float *a = product->a + row * product->a_row_stride;
    vec sums[ROW_VECTORS];
    tile_start(product, corner, column, sums, 1, vectors);
    for (size_t first = 0; first < product->depth; first += MASK_BITS) {
        uint64_t mask = nonzero_mask(a + first, product->depth - first);
        for (; mask; mask &= mask - 1) {
            const size_t k = first + (size_t)__builtin_ctzll(mask);
            tile_add(a + k, 0, b.data + k * b.row_stride, b.panel_stride, sums, 1, vectors);
        }
    }
    tile_finish(product, corner, sums, 1, vectors);
}

void KERNEL(multiply_rows)(const glia_product *product, glia_block block) {
    for (size_t column = block.column; column < block.column_end; column += ROW_COLUMNS) {
        const size_t vectors =
            glia_divide_up(glia_min(block.column_end - column, ROW_COLUMNS), LANES);
        glia_panels b = product->b;
        b.data += glia_panels_offset(&b, 0, column);
        GLIA_UNROLL
        for (size_t width = ROW_VECTORS; width > 0; width--)
            if (vectors == width)
                for (size_t row = block.row; row < block.row_end; row++)
                    run_row(product, b, row, column, width);
    }
}
