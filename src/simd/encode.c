/* Kernels on raw cells: totalling columns, and gathering rows into scaled features. They work in
 * double, so a column like 1e12 +- 1 keeps its digits. The caller's array is never read past. */
#include "simd/vector.h"

#include "base/memory.h"

/* Shuffled rows come from memory at random, so they are asked for this far ahead. */
enum { BYTES_AHEAD = 2048, MOST_ROWS_AHEAD = 16 };

/* Calls function(TYPE, ...) with the type as a constant, so that each gets its own loop. */
#define FOR_TYPE(type, function, ...)                                                              \
    ((type) == GLIA_TYPE_FLOAT    ? function(GLIA_TYPE_FLOAT, __VA_ARGS__)                         \
     : (type) == GLIA_TYPE_DOUBLE ? function(GLIA_TYPE_DOUBLE, __VA_ARGS__)                        \
                                  : function(GLIA_TYPE_UINT8, __VA_ARGS__))

/* A loop that is unrolled first is no longer seen as one operation on a vector. */
#define AS_ONE_VECTOR _Pragma("GCC unroll 1")

INLINE double value_or(glia_type type, const void *cells, size_t j, double fill) {
    const double value = glia_cell_at(type, cells, j);
    return isnan(value) ? fill : value;
}

/* Returns the lanes that were missing. */
INLINE ivec multiply_span(glia_type type, const void *restrict cells, size_t first, float factor,
                          float *restrict out, size_t span) {
    if (type == GLIA_TYPE_FLOAT && span == LANES) {
        const vec scaled = vec_load((const float *)cells + first) * factor;
        vec_store(out + first, scaled);
        return ~(vec_abs(scaled) >= 0);
    }
    int missing = 0;
    AS_ONE_VECTOR
    for (size_t j = 0; j < span; j++) {
        out[first + j] = factor * (float)glia_cell_at(type, cells, first + j);
        missing |= type == GLIA_TYPE_FLOAT && isnan(out[first + j]);
    }
    return (ivec){0} - missing;
}

INLINE void scale_span(glia_type type, const void *restrict cells, size_t first,
                       const glia_scaling *scaling, float *restrict out, size_t span) {
    const double *centre = scaling->centre + first;
    const double *scale = scaling->scale + first;
    const double *fill = scaling->fill + first;
    AS_ONE_VECTOR
    for (size_t j = 0; j < span; j++)
        out[first + j] =
            (float)((value_or(type, cells, first + j, fill[j]) - centre[j]) * scale[j]);
}

/* The last span overlaps the one before, so a short row pays for no loop over its tail. */
INLINE void encode_row(glia_type type, const void *cells, size_t columns,
                       const glia_scaling *scaling, float *out, size_t span) {
    const size_t last = columns - span;
    if (type != GLIA_TYPE_DOUBLE && scaling->factor != 0) {
        ivec missing = {0};
        for (size_t j = 0; j < last; j += span)
            missing |= multiply_span(type, cells, j, scaling->factor, out, span);
        missing |= multiply_span(type, cells, last, scaling->factor, out, span);
        if (span == LANES ? !vec_nonzero_bits((vec)missing) : !missing[0])
            return;
    }
    for (size_t j = 0; j < last; j += span)
        scale_span(type, cells, j, scaling, out, span);
    scale_span(type, cells, last, scaling, out, span);
}

INLINE void ask_for(const char *row, size_t bytes) {
    __builtin_prefetch(row + bytes - 1);
    for (size_t at = 0; at < bytes; at += GLIA_CACHE_LINE)
        __builtin_prefetch(row + at);
}

INLINE void encode_rows(glia_type type, glia_cells cells, const uint32_t *rows,
                        glia_scaling scaling, glia_matrix out, size_t span) {
    const char *first = cells.first;
    const size_t bytes = glia_min(cells.columns * glia_cell_size(type), 2 * (size_t)BYTES_AHEAD);
    const size_t ahead =
        bytes * MOST_ROWS_AHEAD <= BYTES_AHEAD ? MOST_ROWS_AHEAD : BYTES_AHEAD / bytes + 1;
    for (size_t i = 1; rows && i < glia_min(ahead, out.rows); i++)
        ask_for(first + rows[i] * cells.row_size, bytes);
    for (size_t i = 0; i < out.rows; i++) {
        if (rows && i + ahead < out.rows)
            ask_for(first + rows[i + ahead] * cells.row_size, bytes);
        encode_row(type, first + (rows ? rows[i] : i) * cells.row_size, cells.columns, &scaling,
                   out.data + i * out.stride, span);
    }
}

/* A function for each span, so that none pays for the registers and the stack of the others. */
#define ENCODE_BY(name, span)                                                                      \
    __attribute__((noinline)) static void name(const glia_cells *cells, const uint32_t *rows,      \
                                               const glia_scaling *scaling,                        \
                                               const glia_matrix *out) {                           \
        FOR_TYPE(cells->type, encode_rows, *cells, rows, *scaling, *out, span);                    \
    }

ENCODE_BY(encode_by_vectors, LANES)
ENCODE_BY(encode_by_fours, 4)
/* Too few for a vector, they go down one column after another. */
INLINE void encode_columns(glia_type type, glia_cells cells, const uint32_t *rows,
                           const glia_scaling *scaling, glia_matrix out) {
    for (size_t j = 0; j < cells.columns; j++) {
        const double fill = scaling->fill[j];
        const double centre = scaling->centre[j];
        const double scale = scaling->scale[j];
        for (size_t i = 0; i < out.rows; i++) {
            const char *row = (const char *)cells.first + (rows ? rows[i] : i) * cells.row_size;
            out.data[i * out.stride + j] = (float)((value_or(type, row, j, fill) - centre) * scale);
        }
    }
}

void KERNEL(encode)(const glia_cells *cells, const uint32_t *rows, const glia_scaling *scaling,
                    const glia_matrix *out) {
    if (cells->columns < 4)
        FOR_TYPE(cells->type, encode_columns, *cells, rows, scaling, *out);
    else
        (cells->columns < LANES ? encode_by_fours : encode_by_vectors)(cells, rows, scaling, out);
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
