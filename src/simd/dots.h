/* Dot products of padded rows, for products that use each weight once or have one column. */
#ifndef GLIA_SIMD_DOTS_H
#define GLIA_SIMD_DOTS_H

#include "simd/tile.h"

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

/* The dot products of a with `count` rows of b, in the first lanes. The padding of one of the two
 * must be zero. */
INLINE vec dot_rows(const float *a, glia_panels b, size_t depth, size_t count) {
    vec sums[LANES] = {{0}};
    for (size_t k = 0; k < depth; k += LANES) {
        const float *from = b.data + glia_panels_offset(&b, 0, k);
        const vec term = vec_load(a + k);
        FOR_EACH_SUM (i, 1, LANES)
            if (i < count)
                sums[i] = vec_fma(term, vec_load(from + i * b.row_stride), sums[i]);
    }
    return sum_each(sums);
}

/* The same from row `first` on, for as many rows before `end` as a vector holds. */
INLINE vec dot_rows_from(const float *a, glia_panels b, size_t depth, size_t first, size_t end) {
    b.data += first * b.row_stride;
    return end - first >= LANES ? dot_rows(a, b, depth, LANES) : dot_rows(a, b, depth, end - first);
}

/* One dot product, in every lane. Four sums hide the latency of an addition. */
INLINE vec dot(const float *a, const float *b, size_t depth) {
    enum { SUMS = 4, STRIDE = SUMS * LANES };
    vec sums[SUMS] = {vec_load(a) * vec_load(b)};
    size_t k = LANES;
    if (depth > STRIDE + LANES) {
        for (; k + STRIDE < depth; k += STRIDE)
            FOR_EACH_SUM (i, 1, SUMS)
                sums[i] =
                    vec_fma(vec_load(a + k + i * LANES), vec_load(b + k + i * LANES), sums[i]);
        sums[0] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
    for (; k < depth; k += LANES)
        sums[0] = vec_fma(vec_load(a + k), vec_load(b + k), sums[0]);
    return vec_sum(sums[0]);
}

#endif
