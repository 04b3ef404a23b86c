/* A block of a dense product, as loops around the tile. */
#include "simd/tile.h"

#include "base/memory.h"

/* A strip of b, one tile wide and this deep, stays in the first-level cache while every row of
 * the block passes it. */
enum { STRIP_DEPTH = LANES == 16 ? 128 : 256 };

/* The tiles from `row` down to `row_end` that share one strip of b. */
typedef struct strip {
    const glia_product *product;
    glia_panels b; /* From the strip's corner. */
    size_t row, row_end, column;
} strip;

INLINE void run_tile(const strip *at, size_t row, size_t rows, size_t vectors) {
    const glia_product *product = at->product;
    const size_t corner = glia_panels_offset(&product->c, row, at->column);
    const float *a = product->a + row * product->a_row_stride;
    vec sums[MOST_SUMS];
    tile_start(product, corner, at->column, sums, rows, vectors);
    for (size_t k = 0; k < product->depth; k++)
        tile_add(a + k * product->a_depth_stride, product->a_row_stride,
                 at->b.data + k * at->b.row_stride, at->b.panel_stride, sums, rows, vectors);
    tile_finish(product, corner, sums, rows, vectors);
}

/* A tile of one or two rows has too few sums to keep the processor busy, so the last two tiles
 * share what is left. */
INLINE size_t next_tile_rows(size_t left) {
    if (left <= TILE_ROWS)
        return left;
    return left < 2 * (size_t)TILE_ROWS ? (left + 1) / 2 : TILE_ROWS;
}

INLINE void run_strip_of(const strip *at, size_t vectors) {
    for (size_t row = at->row, rows; row < at->row_end; row += rows) {
        rows = next_tile_rows(at->row_end - row);
        GLIA_UNROLL
        for (size_t height = TILE_ROWS; height > 0; height--)
            if (rows == height)
                run_tile(at, row, height, vectors);
    }
}

static void run_strip(const strip *at, size_t vectors) {
    GLIA_UNROLL
    for (size_t width = TILE_VECTORS; width > 0; width--)
        if (vectors == width)
            run_strip_of(at, width);
}

static void multiply_part(const glia_product *product, glia_block block) {
    vec packed[STRIP_DEPTH * ((TILE_COLUMNS + GLIA_PANEL - 1) / GLIA_PANEL * GLIA_PANEL) / LANES];
    for (size_t column = block.column; column < block.column_end; column += TILE_COLUMNS) {
        const size_t columns = glia_min(block.column_end - column, TILE_COLUMNS);
        const strip at = {product, KERNEL(strip)(product, column, columns, (float *)packed),
                          block.row, block.row_end, column};
        run_strip(&at, glia_divide_up(columns, LANES));
    }
}

void KERNEL(multiply)(const glia_product *product, glia_block block) {
    const size_t most = product->finish == GLIA_FINISH_STEP ? product->depth : STRIP_DEPTH;
    for (size_t first = 0; first < product->depth; first += most) {
        const glia_product part = depth_part(product, first, most);
        multiply_part(&part, block);
    }
}
