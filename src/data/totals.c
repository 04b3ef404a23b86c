#include "data/totals.h"

#include "data/sparse.h"

/* Zero for a column with no value. */
static double first_value(const glia_cells *cells, size_t column, const uint32_t *rows,
                          size_t count) {
    for (size_t i = 0; i < count; i++) {
        const double value = glia_cell(cells, rows ? rows[i] : i, column);
        if (!isnan(value))
            return value;
    }
    return 0;
}

/* Returns the origins. */
static double *start_totals(glia_totals *totals, glia_arena *scratch, size_t n, glia_error *error) {
    double *origin = glia_allocate(scratch, n, 6 * sizeof *origin, error);
    if (origin)
        *totals = (glia_totals){origin,         origin + n,     origin + 2 * n,
                                origin + 3 * n, origin + 4 * n, origin + 5 * n};
    return origin;
}

bool glia_total_columns(glia_totals *totals, glia_arena *scratch, const glia_cells *cells,
                        const uint32_t *rows, size_t count, glia_error *error) {
    const glia_kernels *kernels = glia_kernels_choose(error);
    double *origin = kernels ? start_totals(totals, scratch, cells->columns, error) : NULL;
    if (!origin)
        return false;
    for (size_t j = 0; j < cells->columns; j++)
        origin[j] = totals->minimum[j] = totals->maximum[j] = first_value(cells, j, rows, count);
    kernels->total(cells, rows, count, totals);
    return true;
}

static inline void add_copies(const glia_totals *totals, double *origin, size_t j, double value,
                              double copies) {
    if (copies == 0 || isnan(value))
        return;
    if (totals->count[j] == 0)
        origin[j] = totals->minimum[j] = totals->maximum[j] = value;
    totals->count[j] += copies;
    totals->sum[j] += copies * (value - origin[j]);
    totals->squares[j] += copies * (value - origin[j]) * (value - origin[j]);
    totals->minimum[j] = value < totals->minimum[j] ? value : totals->minimum[j];
    totals->maximum[j] = value > totals->maximum[j] ? value : totals->maximum[j];
}

bool glia_total_sparse(glia_totals *totals, glia_arena *scratch, const glia_binding *binding,
                       const uint32_t *rows, size_t count, glia_error *error) {
    const size_t columns = binding->side->columns;
    double *origin = start_totals(totals, scratch, columns, error);
    uint32_t *stored = glia_allocate(scratch, columns, sizeof *stored, error);
    if (!origin || !stored)
        return false;
    for (size_t i = 0; i < count; i++) {
        const glia_entries entries = glia_entries_of(binding, rows[i]);
        for (size_t at = entries.first; at < entries.end; at++) {
            add_copies(totals, origin, glia_entry_column(binding, at), glia_entry_cell(binding, at),
                       1);
            stored[glia_entry_column(binding, at)]++;
        }
    }
    for (size_t j = 0; j < columns; j++)
        add_copies(totals, origin, j, 0, (double)(count - stored[j]));
    return true;
}
