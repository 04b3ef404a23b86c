/* The backward products of a batch of one row. Each weight is used once, so tiles and packing would
 * cost more than the arithmetic. */
#include "simd/dots.h"

void KERNEL(step_outer)(const glia_product *product, const glia_block *block) {
    const vec_rule rule = vec_rule_of(product->step);
    const glia_panels c = product->c;
    const float *a = product->a;
    for (size_t column = block->column; column < block->column_end; column += GLIA_PANEL) {
        const float *b = product->b.data + glia_panels_offset(&product->b, 0, column);
        const size_t vectors =
            glia_divide_up(glia_min(block->column_end - column, GLIA_PANEL), LANES);
        vec deltas[GLIA_PANEL / LANES];
        FOR_EACH_SUM (i, 1, GLIA_PANEL / LANES)
            deltas[i] = vec_load(b + i * LANES);
        size_t at = glia_panels_offset(&c, block->row, column);
        for (size_t row = block->row, end = block->row_end; row < end; row++, at += GLIA_PANEL) {
            const vec input = vec_splat(a[row]);
            FOR_EACH_SUM (i, 1, GLIA_PANEL / LANES)
                if (i < vectors)
                    vec_step(&rule, c.data, at + i * LANES, input * deltas[i]);
        }
    }
}

void KERNEL(multiply_back)(const glia_product *product, const glia_block *block) {
    const glia_panels b = {product->b.data, GLIA_PANEL, product->b.panel_stride};
    for (size_t column = block->column; column < block->column_end; column += LANES) {
        vec sum = dot_rows_from(product->a, b, product->depth, column, block->column_end);
        if (product->finish == GLIA_FINISH_DERIVE)
            sum = vec_derive(product->function, vec_load(product->outputs + column), sum);
        vec_store(product->c.data + column, sum);
    }
}
