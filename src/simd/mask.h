/* Walking the non-zeros of a row by a bit mask, for tiles that are one row high. */
#ifndef GLIA_SIMD_MASK_H
#define GLIA_SIMD_MASK_H

#include "simd/tile.h"

enum { MASK_BITS = 64 };

/* Bit i says whether a[i] is not zero, for the first `count` of a padded row. */
INLINE uint64_t row_mask(const float *a, size_t count) {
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

/* Bit k of each lane says whether it is not zero in row k, for at most 32 rows. */
INLINE uvec column_masks(const float *a, size_t stride, size_t count) {
    uvec masks = {0};
    for (size_t k = count; k-- > 0;) {
        prefetch(a, k * stride + GLIA_PANEL);
        masks = masks + masks - (uvec)(vec_load(a + k * stride) != 0);
    }
    return masks;
}

/* The same for up to MASK_BITS rows, with a mask for each lane. */
INLINE void find_column_masks(const float *a, size_t stride, size_t count, uint64_t *masks) {
    const uvec low = column_masks(a, stride, glia_min(count, 32));
    const uvec high = count > 32 ? column_masks(a + 32 * stride, stride, count - 32) : (uvec){0};
    for (size_t i = 0; i < LANES; i++)
        masks[i] = low[i] | (uint64_t)high[i] << 32;
}

/* Hides where a pointer came from. GCC would work each vector's address out afresh from there. */
INLINE const float *settled(const float *pointer) {
    __asm__("" : "+r"(pointer));
    return pointer;
}

/* Adds the term of the mask's lowest bit, and returns the rest of the mask. */
INLINE uint64_t add_term(const float *a, size_t a_stride, glia_panels b, uint64_t mask, vec *sums,
                         size_t vectors) {
    const size_t k = (size_t)__builtin_ctzll(mask);
    tile_add(a + k * a_stride, 0, settled(b.data + k * b.row_stride), b.panel_stride, sums, 1,
             vectors);
    return mask & (mask - 1);
}

#endif
