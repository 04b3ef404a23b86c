/* A block of a dense product, as loops around the tile. */
#include "simd/tile.h"

#include "base/memory.h"

/* A strip of b, one tile wide and this deep, stays in the first-level cache while every row of
 * the block passes it. */
enum { STRIP_DEPTH = LANES == 16 ? GLIA_SHALLOW : 2 * GLIA_SHALLOW };

/* A strip that spans more floats than this lies on too many pages, and is worth packing. */
enum { FAR_APART = 1 << 15 };

/* A deep product takes this many columns at a time, so that their sums wait in the cache. */
enum { BAND_COLUMNS = 256 };

/* The tiles from `row` down to `row_end` that share one strip of b. */
typedef struct strip {
    const glia_product *product;
    glia_panels b; /* From the strip's corner. */
    size_t row, row_end, column;
    bool looks_ahead; /* Each tile then asks for its share of the next strip. */
    size_t next_row, next_column;
} strip;

INLINE void add_terms(const float *a, size_t a_row_stride, size_t a_depth_stride, glia_panels b,
                      size_t depth, vec *sums, size_t rows, size_t vectors) {
    const float *b_row = b.data;
    for (size_t at = 0; depth > 0; depth--, at += a_depth_stride, b_row += b.row_stride)
        tile_add(a + at, a_row_stride, b_row, b.panel_stride, sums, rows, vectors);
}

INLINE void run_tile(const strip *at, size_t row, size_t vectors, size_t rows) {
    const glia_product *product = at->product;
    const size_t corner = glia_panels_offset(&product->c, row, at->column);
    const float *a = product->a + row * product->a_row_stride;
    vec sums[MOST_SUMS];
    tile_start(product, corner, at->column, sums, rows, vectors);
    tile_prefetch(product, corner, rows, vectors);
    /* One of a's strides is 1, and saying which frees the registers that the loop needs. */
    if (product->a_row_stride == 1)
        add_terms(a, 1, product->a_depth_stride, at->b, product->depth, sums, rows, vectors);
    else
        add_terms(a, product->a_row_stride, 1, at->b, product->depth, sums, rows, vectors);
    tile_finish(product, corner, sums, rows, vectors);
}

INLINE void run_strip_of(const strip *at, size_t vectors) {
    const size_t share =
        at->looks_ahead ? glia_divide_up(at->product->depth * TILE_ROWS, at->row_end - at->row) : 0;
    for (size_t row = at->row, rows, asked = 0; row < at->row_end; row += rows, asked += share) {
        rows = next_tile_rows(at->row_end - row);
        if (share && asked < at->product->depth)
            prefetch_far(&at->product->b, at->next_row + asked,
                         glia_min(share, at->product->depth - asked), at->next_column,
                         TILE_COLUMNS);
        WITH_CONSTANT(rows, TILE_ROWS, run_tile, at, row, vectors);
    }
}

__attribute__((noinline)) static void run_strip(const strip *at, size_t vectors) {
    WITH_CONSTANT(vectors, TILE_VECTORS, run_strip_of, at);
}

static void multiply_part(const glia_product *product, const glia_block *block, bool looks_ahead) {
    vec packed[STRIP_DEPTH * TILE_VECTORS];
    const bool packs =
        product->b_transposed ||
        (product->b.row_stride * product->depth > FAR_APART && product->depth <= STRIP_DEPTH &&
         block->row_end - block->row >= 8 * (size_t)TILE_ROWS);
    strip at = {product, product->b, block->row, block->row_end, 0, looks_ahead, 0, 0};
    if (packs)
        at.b = (glia_panels){(float *)packed, TILE_COLUMNS, GLIA_PANEL};
    for (at.column = block->column; at.column < block->column_end; at.column += TILE_COLUMNS) {
        const size_t columns = glia_min(block->column_end - at.column, TILE_COLUMNS);
        if (packs)
            KERNEL(pack)(product, at.column, columns, at.b);
        else
            at.b.data = product->b.data + glia_panels_offset(&product->b, 0, at.column);
        const bool is_last = at.column + columns == block->column_end;
        at.next_row = is_last ? product->depth : 0;
        at.next_column = is_last ? block->column : at.column + columns;
        run_strip(&at, glia_divide_up(columns, LANES));
    }
}

void KERNEL(multiply)(const glia_product *product, const glia_block *block) {
    if (product->depth <= STRIP_DEPTH || product->finish == GLIA_FINISH_STEP) {
        multiply_part(product, block, is_far(product));
        return;
    }
    for (glia_block band = *block; band.column < block->column_end; band.column += BAND_COLUMNS) {
        band.column_end = glia_min(band.column + BAND_COLUMNS, block->column_end);
        for (size_t first = 0; first < product->depth; first += STRIP_DEPTH) {
            const glia_product part = depth_part(product, first, STRIP_DEPTH);
            multiply_part(&part, &band, is_far(product));
        }
    }
}
