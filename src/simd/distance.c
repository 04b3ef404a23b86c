/* Distances from rows to centres. A tile's sums are x.c - |c|^2 / 2, so the squared distance is
 * |x|^2 less twice the sum, and the nearest centre has the largest sum. */
#include "simd/tile.h"

/* A row's notes go on with the best sum of each lane, its centre, and the same for the second. */
enum {
    BEST = GLIA_PANEL,
    BEST_AT = 2 * GLIA_PANEL,
    SECOND = 3 * GLIA_PANEL,
    SECOND_AT = 4 * GLIA_PANEL
};

INLINE void subtract_tile(const glia_product *product, size_t row, size_t column, size_t vectors) {
    const glia_panels b = product->b;
    const float *a = product->a + row * product->a_row_stride;
    const float *from = b.data + glia_panels_offset(&b, 0, column);
    vec sums[ROW_VECTORS] = {{0}};
    for (size_t k = 0; k < product->depth; k++, from += b.row_stride) {
        const vec x = vec_splat(a[k * product->a_depth_stride]);
        FOR_EACH_SUM (i, 1, vectors) {
            const vec gap = x - vec_load(from + vector_offset(i, b.panel_stride));
            sums[i] = vec_fma(gap, gap, sums[i]);
        }
    }
    FOR_EACH_SUM (i, 1, vectors)
        sums[i] *= -0.5F;
    tile_finish(product, glia_panels_offset(&product->c, row, column), sums, 1, vectors);
}

void KERNEL(subtract)(const glia_product *product, const glia_block *block) {
    for (size_t column = block->column; column < block->column_end; column += ROW_COLUMNS) {
        const size_t vectors =
            glia_divide_up(glia_min(block->column_end - column, ROW_COLUMNS), LANES);
        for (size_t row = block->row; row < block->row_end; row++)
            WITH_CONSTANT(vectors, ROW_VECTORS, subtract_tile, product, row, column);
    }
}

void KERNEL(start_notes)(const glia_matrix *in, const glia_matrix *notes, bool squares,
                         bool seeks) {
    for (size_t row = 0; row < in->rows; row++) {
        float *note = notes->data + row * notes->stride;
        vec sum = {0};
        for (size_t k = 0; squares && k < in->columns; k += LANES) {
            const vec x =
                vec_keep(vec_inside(k, in->columns), vec_load(in->data + row * in->stride + k));
            sum = vec_fma(x, x, sum);
        }
        note[GLIA_NOTE_SQUARE] = vec_sum(sum)[0];
        for (size_t at = BEST; seeks && at <= SECOND_AT; at += GLIA_PANEL)
            vec_store(note + at, vec_splat(at == BEST || at == SECOND ? -INFINITY : 0));
    }
}

/* One row of a tile. `whole` says that none of its columns is padding. */
INLINE void compete(float *note, const vec *sums, vec at, size_t left, bool both, bool whole,
                    size_t vectors) {
    vec best = vec_load(note + BEST);
    vec best_at = vec_load(note + BEST_AT);
    vec second = both ? vec_load(note + SECOND) : best;
    vec second_at = both ? vec_load(note + SECOND_AT) : best;
    for (size_t i = 0; i < vectors; i++, at += LANES) {
        const vec sum =
            whole ? sums[i]
                  : vec_select(vec_inside(i * LANES, left), sums[i], vec_splat(-INFINITY));
        const ivec leads = sum > best;
        if (both) {
            second_at = vec_select(leads, best_at, vec_select(sum > second, at, second_at));
            second = vec_at_least(vec_at_most(best, sum), second);
        }
        /* The centres come in order, so a new leader has the larger number. */
        best_at = vec_at_least(vec_keep(leads, at), best_at);
        best = vec_at_least(sum, best);
    }
    vec_store(note + BEST, best);
    vec_store(note + BEST_AT, best_at);
    if (both) {
        vec_store(note + SECOND, second);
        vec_store(note + SECOND_AT, second_at);
    }
}

INLINE void compete_rows(glia_matrix notes, const vec *sums, size_t column, size_t left, bool both,
                         bool whole, size_t vectors) {
    const vec at = __builtin_convertvector(vec_lane_numbers() + (int32_t)column, vec);
    for (size_t row = 0; row < notes.rows; row++)
        compete(notes.data + row * notes.stride, sums + row * vectors, at, left, both, whole,
                vectors);
}

INLINE void exponentiate(glia_matrix notes, const vec *sums, const float *sharpness, float shared,
                         float *out, size_t stride, size_t vectors) {
    for (size_t row = 0; row < notes.rows; row++, out += stride) {
        const vec square = vec_splat(-notes.data[row * notes.stride + GLIA_NOTE_SQUARE]);
        for (size_t i = 0; i < vectors; i++) {
            const vec less = vec_at_most(vec_splat(0), vec_fma(*sums++, vec_splat(2), square));
            vec_store(out + i * LANES,
                      vec_exp_negative(less * (sharpness ? vec_load(sharpness + i * LANES)
                                                         : vec_splat(shared))));
        }
    }
}

void KERNEL(finish_distances)(const glia_product *product, size_t corner, const vec *sums,
                              size_t rows, size_t vectors) {
    const glia_distance_finish *finish = product->distances;
    const size_t stride = product->c.row_stride;
    const size_t column = corner % stride;
    const size_t left = product->columns - column;
    const glia_matrix notes = {finish->notes.data + corner / stride * finish->notes.stride, rows, 0,
                               finish->notes.stride};
    const bool both = product->finish == GLIA_FINISH_TWO_NEAREST;
    if (product->finish == GLIA_FINISH_GAUSSIAN)
        exponentiate(notes, sums, finish->sharpness ? finish->sharpness + column : NULL,
                     finish->shared, product->c.data + corner, stride, vectors);
    else if (vectors != TILE_VECTORS || left < TILE_COLUMNS)
        compete_rows(notes, sums, column, left, both, false, vectors);
    else if (both)
        compete_rows(notes, sums, column, left, true, true, TILE_VECTORS);
    else
        compete_rows(notes, sums, column, left, false, true, TILE_VECTORS);
}

void KERNEL(end_notes)(const glia_matrix *notes, bool both) {
    for (float *note = notes->data; note < notes->data + notes->rows * notes->stride;
         note += notes->stride) {
        const vec best = vec_load(note + BEST);
        const vec best_at = vec_load(note + BEST_AT);
        const vec first = vec_leader(best, best_at);
        const ivec won = best_at == first;
        note[GLIA_NOTE_FIRST] = first[0];
        note[GLIA_NOTE_DISTANCE] = note[GLIA_NOTE_SQUARE] - 2 * vec_largest(best)[0];
        if (both)
            note[GLIA_NOTE_SECOND] =
                vec_leader(vec_select(won, vec_load(note + SECOND), best),
                           vec_select(won, vec_load(note + SECOND_AT), best_at))[0];
    }
}

void KERNEL(sharpen)(const float *log_widths, size_t stride, float *sharpness, size_t count) {
    for (size_t j = 0; j < count; j += LANES) {
        const vec log_width = stride ? vec_load(log_widths + j) : vec_splat(log_widths[0]);
        const exp_parts parts =
            vec_exp_parts(vec_at_most(vec_splat(80), vec_at_least(vec_splat(-80), -2 * log_width)));
        vec_store(sharpness + j, vec_fma(parts.power, parts.excess, parts.power) * 0.5F);
    }
}

/* For a positive x; zero gives about -88. */
INLINE vec vec_log(vec x) {
    const vec exponent = __builtin_convertvector(((ivec)x >> 23) - 127, vec);
    const vec fraction = (vec)(((ivec)x & 0x7fffff) | 0x3f800000);
    return vec_fma(exponent, vec_splat(0.693147181F), vec_log1p_unit(fraction - 1));
}

void KERNEL(gaussians_back)(glia_matrix out, glia_matrix deltas, const float *sharpness,
                            glia_matrix notes, float *unit_sums, float *width_slopes) {
    for (size_t row = 0; row < out.rows; row++) {
        float *delta = deltas.data + row * deltas.stride;
        vec row_sum = {0};
        for (size_t j = 0; j < out.columns; j += LANES) {
            const vec value = vec_load(out.data + row * out.stride + j);
            const vec twice = 2 * vec_load(delta + j) * value;
            const vec pull = twice * vec_load(sharpness + j);
            vec_store(delta + j, pull);
            vec_store(unit_sums + j, vec_load(unit_sums + j) - pull);
            vec_store(width_slopes + j, vec_load(width_slopes + j) - twice * vec_log(value));
            row_sum += pull;
        }
        notes.data[row * notes.stride + GLIA_NOTE_PULL] = vec_sum(row_sum)[0];
    }
}

void KERNEL(mix_columns)(float *to, const float *keep, const float *from, const float *factors,
                         size_t rows, size_t columns) {
    for (size_t j = 0; j < columns; j += GLIA_PANEL) {
        for (size_t at = j * rows; at < (j + GLIA_PANEL) * rows; at += GLIA_PANEL) {
            FOR_EACH_SUM (i, 1, GLIA_PANEL / LANES) {
                const size_t lane = i * LANES;
                vec value = vec_load(to + at + lane);
                value = keep ? value * vec_load(keep + j + lane) : value;
                vec_store(to + at + lane, from ? vec_fma(vec_load(from + at + lane),
                                                         vec_load(factors + j + lane), value)
                                               : value);
            }
        }
    }
}
