/* Gathering rows of raw cells into scaled features. The sums are done in double, so a column like
 * 1e12 +- 1 keeps its digits. The compiler vectorises the loop, tail and all, and so the caller's
 * array is never read past. */
#include "simd/vector.h"

#include "base/memory.h"

/* Shuffled rows come from memory at random, so they are asked for this many rows ahead. */
enum { ROWS_AHEAD = 4, MOST_PREFETCHED = 1024 };

INLINE double cell_value(const void *cells, size_t j, glia_type type, double fill) {
    if (type == GLIA_UINT8)
        return ((const uint8_t *)cells)[j];
    const double value =
        type == GLIA_FLOAT ? (double)((const float *)cells)[j] : ((const double *)cells)[j];
    return isnan(value) ? fill : value;
}

INLINE void encode_row(const void *restrict cells, glia_type type, size_t columns,
                       glia_scaling scaling, float *restrict out) {
    for (size_t j = 0; j < columns; j++)
        out[j] = (float)((cell_value(cells, j, type, scaling.fill[j]) - scaling.centre[j]) *
                         scaling.scale[j]);
}

INLINE void encode_rows(const glia_cells *cells, glia_type type, size_t cell_size,
                        const uint32_t *rows, glia_scaling scaling, glia_matrix out) {
    const char *first = cells->first;
    const size_t prefetched = glia_min(cells->columns * cell_size, MOST_PREFETCHED);
    for (size_t i = 0; i < out.rows; i++) {
        if (rows && i + ROWS_AHEAD < out.rows)
            for (size_t at = 0; at < prefetched; at += GLIA_CACHE_LINE)
                __builtin_prefetch(first + rows[i + ROWS_AHEAD] * cells->row_size + at);
        encode_row(first + (rows ? rows[i] : i) * cells->row_size, type, cells->columns, scaling,
                   out.data + i * out.stride);
    }
}

void KERNEL(encode)(const glia_cells *cells, const uint32_t *rows, glia_scaling scaling,
                    glia_matrix out) {
    if (cells->type == GLIA_FLOAT)
        encode_rows(cells, GLIA_FLOAT, sizeof(float), rows, scaling, out);
    else if (cells->type == GLIA_DOUBLE)
        encode_rows(cells, GLIA_DOUBLE, sizeof(double), rows, scaling, out);
    else
        encode_rows(cells, GLIA_UINT8, 1, rows, scaling, out);
}
