/* Products that skip the zeros of a, which after a ReLU are most of it. The tile is one row high
 * and eight vectors wide, and walks a bit mask of the row's other numbers. A strip of b, one mask
 * deep, stays in the first-level cache while the rows pass it. */
#include "simd/mask.h"

/* The sums of this many rows wait on the stack from one strip to the next. In c they would share
 * cache lines with another thread's, and a step has no place for them there. */
enum { WAITING_ROWS = 8192 / ROW_COLUMNS };

/* The masks of up to LANES rows of a product that is at most MASK_BITS deep. */
INLINE void find_masks(const glia_product *part, size_t row, size_t rows, uint64_t *masks) {
    const float *a = part->a + row * part->a_row_stride;
    const size_t stride = part->a_depth_stride;
    if (stride == 1) {
        for (size_t i = 0; i < rows; i++)
            masks[i] = row_mask(a + i * part->a_row_stride, part->depth);
        return;
    }
    find_column_masks(a, stride, part->depth, masks);
}

typedef struct sparse_block {
    const glia_product *product;
    glia_block block;
    bool is_far; /* Each row then asks for a row of the next strip. */
    vec sums[WAITING_ROWS * ROW_VECTORS];
    vec strip[MASK_BITS * ROW_VECTORS]; /* Packed, so that one address reaches a whole row. */
} sparse_block;

INLINE void run_row(const float *a, size_t a_stride, vec *strip, uint64_t mask, vec *waiting,
                    size_t vectors) {
    const glia_panels b = {(float *)strip, ROW_COLUMNS, GLIA_PANEL};
    vec sums[ROW_VECTORS];
    FOR_EACH_SUM (i, 1, vectors)
        sums[i] = waiting[i];
    while (mask)
        mask = add_term(a, a_stride, b, mask, sums, vectors);
    FOR_EACH_SUM (i, 1, vectors)
        waiting[i] = sums[i];
}

/* Takes up to LANES rows through one strip, starting and finishing them if it is their first or
 * last. */
INLINE void run_rows(sparse_block *at, const glia_product *part, size_t first, size_t row,
                     size_t vectors) {
    const glia_product *product = at->product;
    const size_t rows = glia_min(LANES, at->block.row_end - row);
    const size_t corner = glia_panels_offset(&product->c, row, at->block.column);
    const bool is_last = first + part->depth == product->depth;
    const bool looks_ahead = at->is_far && row - at->block.row < MASK_BITS;
    vec *sums = at->sums + (row - at->block.row) * vectors;
    uint64_t masks[LANES];
    find_masks(part, row, rows, masks);
    for (size_t i = 0; first == 0 && i < rows; i++)
        tile_start(product, corner + i * product->c.row_stride, at->block.column,
                   sums + i * vectors, 1, vectors);
    for (size_t i = 0; i < rows; i++) {
        const float *a = part->a + (row + i) * part->a_row_stride;
        if (looks_ahead)
            prefetch_far(&product->b, (is_last ? 0 : first + MASK_BITS) + row + i - at->block.row,
                         1, is_last ? at->block.column_end : at->block.column, ROW_COLUMNS);
        if (is_last)
            tile_prefetch(product, corner + i * product->c.row_stride, 1, vectors);
        if (part->a_depth_stride == 1) {
            for (size_t j = 0; j < MASK_BITS; j += GLIA_PANEL)
                prefetch(a, LANES * part->a_row_stride + j);
            run_row(a, 1, at->strip, masks[i], sums + i * vectors, vectors);
        } else {
            run_row(a, part->a_depth_stride, at->strip, masks[i], sums + i * vectors, vectors);
        }
    }
    if (is_last)
        finish_from_memory(product, corner, sums, rows, vectors);
}

INLINE void run_block_of(sparse_block *at, size_t vectors) {
    for (size_t first = 0; first < at->product->depth; first += MASK_BITS) {
        const glia_product part = depth_part(at->product, first, MASK_BITS);
        KERNEL(pack)
        (&part, at->block.column, at->block.column_end - at->block.column,
         (glia_panels){(float *)at->strip, ROW_COLUMNS, GLIA_PANEL});
        for (size_t row = at->block.row; row < at->block.row_end; row += LANES)
            run_rows(at, &part, first, row, vectors);
    }
}

static void run_block(sparse_block *at) {
    const size_t vectors = glia_divide_up(at->block.column_end - at->block.column, LANES);
    WITH_CONSTANT(vectors, ROW_VECTORS, run_block_of, at);
}

void KERNEL(multiply_sparse)(const glia_product *product, const glia_block *block) {
    sparse_block at;
    at.product = product;
    for (size_t column = block->column; column < block->column_end; column += ROW_COLUMNS) {
        for (size_t row = block->row; row < block->row_end; row += WAITING_ROWS) {
            at.is_far = row == block->row && is_far(product);
            at.block = (glia_block){row, glia_min(row + WAITING_ROWS, block->row_end), column,
                                    glia_min(column + ROW_COLUMNS, block->column_end)};
            run_block(&at);
        }
    }
}

size_t KERNEL(count_nonzero)(const float *row, size_t count) {
    size_t found = 0;
    for (size_t first = 0; first < count; first += MASK_BITS)
        found += (size_t)__builtin_popcountll(row_mask(row + first, count - first));
    return found;
}
