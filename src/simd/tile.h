/* A tile is `rows` x `vectors` sums held in registers. Every product runs the same three stages
 * on it: start, add one term for each step of depth, finish. Both sizes must be constants where
 * these functions are inlined. */
#ifndef GLIA_SIMD_TILE_H
#define GLIA_SIMD_TILE_H

#include "base/memory.h"
#include "simd/functions.h"

enum { MOST_SUMS = TILE_ROWS * TILE_VECTORS };

/* Where a tile's vector lies in a row of panels, from the tile's first column. */
INLINE size_t vector_offset(size_t vector, size_t panel_stride) {
    return vector * LANES / GLIA_PANEL * panel_stride + vector * LANES % GLIA_PANEL;
}

/* Where sum number `i` of a tile lies in c, from the tile's corner. */
INLINE size_t sum_offset(const glia_panels *c, size_t i, size_t vectors) {
    return i / vectors * c->row_stride + vector_offset(i % vectors, c->panel_stride);
}

#define FOR_EACH_SUM(i, rows, vectors)                                                             \
    GLIA_UNROLL                                                                                    \
    for (size_t i = 0; (i) < (size_t)(rows) * (size_t)(vectors); (i)++)

/* Calls function(..., size) with the size, from 1 to `most` <= 8, as a constant. A loop over the
 * sizes would not do: Clang unrolls it too late to keep the sums in registers. */
#define WITH_CONSTANT(size, most, function, ...)                                                   \
    (AS_SIZE(1, size, most, function, __VA_ARGS__), AS_SIZE(2, size, most, function, __VA_ARGS__), \
     AS_SIZE(3, size, most, function, __VA_ARGS__), AS_SIZE(4, size, most, function, __VA_ARGS__), \
     AS_SIZE(5, size, most, function, __VA_ARGS__), AS_SIZE(6, size, most, function, __VA_ARGS__), \
     AS_SIZE(7, size, most, function, __VA_ARGS__), AS_SIZE(8, size, most, function, __VA_ARGS__))
#define AS_SIZE(n, size, most, function, ...)                                                      \
    ((n) <= (most) && (size) == (n) ? function(__VA_ARGS__, n) : (void)0)

/* A tile of one or two rows has too few sums to keep the processor busy, so the last two tiles
 * share what is left. */
INLINE size_t next_tile_rows(size_t left) {
    if (left <= TILE_ROWS)
        return left;
    return left < 2 * (size_t)TILE_ROWS ? (left + 1) / 2 : TILE_ROWS;
}

/* `corner` is the tile's offset in c. */
INLINE void tile_start(const glia_product *product, size_t corner, size_t column, vec *sums,
                       size_t rows, size_t vectors) {
    if (product->accumulate) {
        FOR_EACH_SUM (i, rows, vectors)
            sums[i] = vec_load(product->c.data + corner + sum_offset(&product->c, i, vectors));
    } else if (product->bias) {
        FOR_EACH_SUM (i, rows, vectors)
            sums[i] = vec_load(product->bias + column + i % vectors * LANES);
    } else {
        FOR_EACH_SUM (i, rows, vectors)
            sums[i] = vec_splat(0);
    }
}

/* The address may lie past the array, so it is worked out as a number. */
INLINE const void *address_of(const float *array, size_t at) {
    return (const void *)((uintptr_t)array + at * sizeof *array); // NOLINT(*-int-to-ptr)
}

INLINE void prefetch(const float *array, size_t at) {
    __builtin_prefetch(address_of(array, at));
}

/* Whether b is weights that are too many to stay in the second-level cache. */
INLINE bool is_far(const glia_product *product) {
    return !product->b_transposed && product->b.row_stride == GLIA_PANEL &&
           product->depth * product->columns > 1 << 19;
}

/* Calls some rows of a far b into that cache, so that they come while other rows are in use. */
INLINE void prefetch_far(const glia_panels *b, size_t row, size_t rows, size_t column,
                         size_t columns) {
    for (size_t j = 0; j < columns; j += GLIA_PANEL)
        for (size_t k = row; k < row + rows; k++)
            __builtin_prefetch(address_of(b->data, glia_panels_offset(b, k, column + j)), 0, 2);
}

/* Asks for the weights and moments that a step will need, while its sums are being found. */
INLINE void tile_prefetch(const glia_product *product, size_t corner, size_t rows, size_t vectors) {
    if (product->finish != GLIA_FINISH_STEP)
        return;
    float *weights = product->c.data;
    const float *first = product->step->first ? product->step->first : weights;
    const float *second = product->step->second ? product->step->second : weights;
    FOR_EACH_SUM (i, rows, vectors) {
        if (i % vectors * LANES % GLIA_PANEL == 0) {
            const size_t at = corner + i / vectors * GLIA_PANEL +
                              vector_offset(i % vectors, product->c.panel_stride);
            prefetch(weights, at);
            prefetch(first, at);
            prefetch(second, at);
        }
    }
}

/* sums += a b, for one number from each row of a and one row of b. */
INLINE void tile_add(const float *a, size_t a_row_stride, const float *b, size_t b_panel_stride,
                     vec *sums, size_t rows, size_t vectors) {
    FOR_EACH_SUM (i, rows, vectors)
        sums[i] = vec_fma(vec_splat(a[i / vectors * a_row_stride]),
                          vec_load(b + vector_offset(i % vectors, b_panel_stride)), sums[i]);
}

/* Between them, any finish, for sums in memory of any shape. */
void KERNEL(finish)(const glia_product *product, size_t corner, const vec *sums, size_t rows,
                    size_t vectors);

void KERNEL(finish_distances)(const glia_product *product, size_t corner, const vec *sums,
                              size_t rows, size_t vectors);

INLINE void finish_from_memory(const glia_product *product, size_t corner, const vec *sums,
                               size_t rows, size_t vectors) {
    (product->finish > GLIA_FINISH_STEP ? KERNEL(finish_distances)
                                        : KERNEL(finish))(product, corner, sums, rows, vectors);
}

INLINE void tile_finish(const glia_product *product, size_t corner, const vec *sums, size_t rows,
                        size_t vectors) {
    const glia_panels c = product->c;
    const glia_pointwise relu = {GLIA_ACTIVATION_RELU, 0};
    const bool is_relu = product->function.activation == GLIA_ACTIVATION_RELU;
    if (product->finish == GLIA_FINISH_STORE) {
        FOR_EACH_SUM (i, rows, vectors)
            vec_store(c.data + corner + sum_offset(&c, i, vectors), sums[i]);
    } else if (product->finish == GLIA_FINISH_ACTIVATE && is_relu) {
        FOR_EACH_SUM (i, rows, vectors)
            vec_store(c.data + corner + sum_offset(&c, i, vectors), vec_activate(relu, sums[i]));
    } else if (product->finish == GLIA_FINISH_DERIVE && is_relu) {
        FOR_EACH_SUM (i, rows, vectors) {
            const size_t at = corner + sum_offset(&c, i, vectors);
            vec_store(c.data + at, vec_derive(relu, vec_load(product->outputs + at), sums[i]));
        }
    } else {
        /* A copy, since handing out the sums' own address would force them into memory. */
        vec spilt[MOST_SUMS];
        FOR_EACH_SUM (i, rows, vectors)
            spilt[i] = sums[i];
        finish_from_memory(product, corner, spilt, rows, vectors);
    }
}

/* The terms of a product from depth `first` on, at most `most` of them. Sums wait in c between
 * parts, unless the caller has another place for them, as a step needs. */
INLINE glia_product depth_part(const glia_product *product, size_t first, size_t most) {
    glia_product part = *product;
    part.depth = glia_min(most, product->depth - first);
    part.a += first * product->a_depth_stride;
    part.b.data += product->b_transposed ? glia_panels_offset(&product->b, 0, first)
                                         : glia_panels_offset(&product->b, first, 0);
    part.accumulate |= first > 0;
    if (first + part.depth < product->depth)
        part.finish = GLIA_FINISH_STORE;
    return part;
}

#endif
