/* Kernels on raw cells: totalling columns, and gathering rows into scaled features. They work in
 * double, so a column like 1e12 +- 1 keeps its digits. The compiler vectorises their loops, tails
 * and all, and so the caller's array is never read past. */
#include "simd/vector.h"

#include "base/memory.h"

/* Shuffled rows come from memory at random, so they are asked for this far ahead. */
enum { BYTES_AHEAD = 2048, MOST_ROWS_AHEAD = 16 };

/* Calls function(TYPE, ...) with the type as a constant, so that each gets its own loop. */
#define FOR_TYPE(type, function, ...)                                                              \
    ((type) == GLIA_TYPE_FLOAT    ? function(GLIA_TYPE_FLOAT, __VA_ARGS__)                         \
     : (type) == GLIA_TYPE_DOUBLE ? function(GLIA_TYPE_DOUBLE, __VA_ARGS__)                        \
                                  : function(GLIA_TYPE_UINT8, __VA_ARGS__))

INLINE double value_or(glia_type type, const void *cells, size_t j, double fill) {
    const double value = glia_cell_at(type, cells, j);
    return isnan(value) ? fill : value;
}

/* Returns whether no cell was missing. */
INLINE bool multiply_row(glia_type type, const void *restrict cells, size_t columns, float factor,
                         float *restrict out) {
    int missing = 0;
    for (size_t j = 0; j < columns; j++) {
        out[j] = factor * (type == GLIA_TYPE_UINT8 ? (float)((const uint8_t *)cells)[j]
                                                   : ((const float *)cells)[j]);
        missing |= type != GLIA_TYPE_UINT8 && isnan(out[j]);
    }
    return !missing;
}

INLINE void encode_row(glia_type type, const void *restrict cells, size_t columns,
                       const glia_scaling *scaling, float *restrict out) {
    if (type != GLIA_TYPE_DOUBLE && scaling->factor != 0 &&
        multiply_row(type, cells, columns, scaling->factor, out))
        return;
    const double *centre = scaling->centre;
    const double *scale = scaling->scale;
    const double *fill = scaling->fill;
    for (size_t j = 0; j < columns; j++)
        out[j] = (float)((value_or(type, cells, j, fill[j]) - centre[j]) * scale[j]);
}

INLINE void encode_rows(glia_type type, const glia_cells *cells, const uint32_t *rows,
                        const glia_scaling *scaling, const glia_matrix *out) {
    const char *first = cells->first;
    const size_t bytes = cells->columns * glia_cell_size(type);
    const size_t ahead = rows ? glia_min(BYTES_AHEAD / bytes + 1, MOST_ROWS_AHEAD) : 0;
    for (size_t i = 0, asked = 1; i < out->rows; i++) {
        for (; rows && asked < glia_min(i + 1 + ahead, out->rows); asked++)
            for (size_t at = 0; at < glia_min(bytes, 2 * (size_t)BYTES_AHEAD);
                 at += GLIA_CACHE_LINE)
                __builtin_prefetch(first + rows[asked] * cells->row_size + at);
        encode_row(type, first + (rows ? rows[i] : i) * cells->row_size, cells->columns, scaling,
                   out->data + i * out->stride);
    }
}

void KERNEL(encode)(const glia_cells *cells, const uint32_t *rows, const glia_scaling *scaling,
                    const glia_matrix *out) {
    FOR_TYPE(cells->type, encode_rows, cells, rows, scaling, out);
}

INLINE void total_row(glia_type type, const void *restrict cells, size_t columns,
                      const double *restrict origin, double *restrict count, double *restrict sum,
                      double *restrict squares, double *restrict minimum,
                      double *restrict maximum) {
    for (size_t j = 0; j < columns; j++) {
        const double value = value_or(type, cells, j, origin[j]);
        const double offset = value - origin[j];
        count[j] += isnan(glia_cell_at(type, cells, j)) ? 0 : 1.0;
        sum[j] += offset;
        squares[j] += offset * offset;
        minimum[j] = value < minimum[j] ? value : minimum[j];
        maximum[j] = value > maximum[j] ? value : maximum[j];
    }
}

void KERNEL(total)(const glia_cells *cells, const uint32_t *rows, size_t count,
                   const glia_totals *totals) {
    for (size_t i = 0; i < count; i++)
        FOR_TYPE(cells->type, total_row,
                 (const char *)cells->first + (rows ? rows[i] : i) * cells->row_size,
                 cells->columns, totals->origin, totals->count, totals->sum, totals->squares,
                 totals->minimum, totals->maximum);
}
