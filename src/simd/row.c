/* One row through a dense layer. Each weight is used once, so the cost is that of reading the
 * weights, and those that a zero would multiply are never read. */
#include "simd/mask.h"

/* With few weights, a mask and the mispredicted end of its walk cost more than the zeros would. */
enum { LEAST_MASKED = 256, MOST_SETS = 4 };

/* A narrow tile has too few sums to hide the latency of an addition, so it keeps several sets of
 * them and deals the terms out in turn. */
INLINE void add_masked(const float *a, glia_panels b, uint64_t mask, vec *sums, size_t sets,
                       size_t vectors) {
    while (mask) {
        GLIA_UNROLL
        for (size_t set = 0; set < MOST_SETS; set++)
            if (set < sets && mask)
                mask = add_term(a, 1, b, mask, sums + set * vectors, vectors);
    }
}

INLINE void add_all(const float *a, size_t depth, const float *weights, vec *sums, size_t sets,
                    size_t vectors) {
    size_t k = 0;
    for (; k + sets <= depth; k += sets) {
        const float *rows = settled(weights + k * GLIA_PANEL);
        GLIA_UNROLL
        for (size_t set = 0; set < MOST_SETS; set++)
            if (set < sets)
                tile_add(a + k + set, 0, rows + set * GLIA_PANEL, depth * GLIA_PANEL,
                         sums + set * vectors, 1, vectors);
    }
    for (; k < depth; k++)
        tile_add(a + k, 0, weights + k * GLIA_PANEL, depth * GLIA_PANEL, sums, 1, vectors);
}

INLINE void run_tile(const float *a, size_t depth, float *weights, const float *bias, float *c,
                     float least, size_t vectors) {
    const size_t sets = glia_min(ROW_VECTORS / vectors, MOST_SETS);
    const size_t panel_stride = depth * GLIA_PANEL;
    vec sums[ROW_VECTORS];
    FOR_EACH_SUM (i, sets, vectors)
        sums[i] = i < vectors ? vec_load(bias + i * LANES) : vec_splat(0);
    if (depth * vectors < LEAST_MASKED) {
        add_all(a, depth, weights, sums, sets, vectors);
    } else {
        for (size_t k = 0; k < depth; k += MASK_BITS)
            add_masked(a + k, (glia_panels){weights + k * GLIA_PANEL, GLIA_PANEL, panel_stride},
                       row_mask(a + k, depth - k), sums, sets, vectors);
    }
    FOR_EACH_SUM (i, sets - 1, vectors)
        sums[i % vectors] += sums[vectors + i];
    FOR_EACH_SUM (i, 1, vectors)
        vec_store(c + i * LANES, vec_at_least(vec_splat(least), sums[i]));
}

/* A function for each width, so that none pays for the registers and the stack of the others. */
typedef void tile_function(const float *a, size_t depth, float *weights, const float *bias,
                           float *c, float least);

#define TILE_OF(vectors)                                                                           \
    static void run_tile_##vectors(const float *a, size_t depth, float *weights,                   \
                                   const float *bias, float *c, float least) {                     \
        run_tile(a, depth, weights, bias, c, least, vectors);                                      \
    }

TILE_OF(1)
TILE_OF(2)
TILE_OF(3)
TILE_OF(4)
TILE_OF(5)
TILE_OF(6)
TILE_OF(7)
TILE_OF(8)

static tile_function *const tiles[ROW_VECTORS] = {run_tile_1, run_tile_2, run_tile_3, run_tile_4,
                                                  run_tile_5, run_tile_6, run_tile_7, run_tile_8};

void KERNEL(multiply_row)(const glia_matrix *in, float *weights, const float *bias,
                          glia_pointwise function, const glia_matrix *out) {
    const bool is_relu = function.activation == GLIA_ACTIVATION_RELU;
    for (size_t column = 0; column < out->columns; column += ROW_COLUMNS)
        tiles[(glia_min(out->columns - column, ROW_COLUMNS) - 1) / LANES](
            in->data, in->columns, weights + column * in->columns, bias + column,
            out->data + column, is_relu ? 0 : -INFINITY);
    if (!is_relu && function.activation != GLIA_ACTIVATION_IDENTITY)
        KERNEL(activate)(function, *out);
}
