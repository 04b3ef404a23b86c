/* The backward products of a batch of one row. Each weight is used once, so tiles and packing would
 * cost more than the arithmetic. */
#include "simd/tile.h"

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

/* Lane i of the result is the sum of the lanes of sums[i]. Each round halves the vectors. */
INLINE vec sum_each(vec sums[LANES]) {
    GLIA_UNROLL
    for (int level = 0; level < __builtin_ctz(LANES); level++) {
        const ivec is_upper = ((uvec)vec_lane_numbers() & 1U << level) != 0;
        GLIA_UNROLL
        for (size_t i = 0; i < LANES / 2; i++)
            if (i < (size_t)LANES >> (level + 1))
                sums[i] =
                    vec_select(is_upper, sums[2 * i + 1], sums[2 * i]) +
                    vec_exchange(vec_select(is_upper, sums[2 * i], sums[2 * i + 1]), 1 << level);
    }
    return sums[0];
}

/* The dot products of a with `count` rows of the stored b, in the first lanes. */
INLINE vec dot_rows(const glia_product *product, size_t first, size_t count) {
    vec sums[LANES] = {{0}};
    for (size_t k = 0; k < product->depth; k += LANES) {
        const float *b = product->b.data + glia_panels_offset(&product->b, first, k);
        const vec a = vec_load(product->a + k);
        FOR_EACH_SUM (i, 1, LANES)
            if (i < count)
                sums[i] = vec_fma(a, vec_load(b + i * GLIA_PANEL), sums[i]);
    }
    return sum_each(sums);
}

void KERNEL(multiply_back)(const glia_product *product, const glia_block *block) {
    for (size_t column = block->column; column < block->column_end; column += LANES) {
        const size_t count = block->column_end - column;
        vec sum =
            count >= LANES ? dot_rows(product, column, LANES) : dot_rows(product, column, count);
        if (product->finish == GLIA_FINISH_DERIVE)
            sum = vec_derive(product->function, vec_load(product->outputs + column), sum);
        vec_store(product->c.data + column, sum);
    }
}
