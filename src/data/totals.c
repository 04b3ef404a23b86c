#include "data/totals.h"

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

bool glia_total_columns(glia_totals *totals, glia_arena *scratch, const glia_cells *cells,
                        const uint32_t *rows, size_t count, glia_error *error) {
    const size_t n = cells->columns;
    const glia_kernels *kernels = glia_kernels_choose(error);
    double *origin = kernels ? glia_allocate(scratch, n, 6 * sizeof *origin, error) : NULL;
    if (!origin)
        return false;
    *totals = (glia_totals){origin,         origin + n,     origin + 2 * n,
                            origin + 3 * n, origin + 4 * n, origin + 5 * n};
    for (size_t j = 0; j < n; j++)
        origin[j] = totals->minimum[j] = totals->maximum[j] = first_value(cells, j, rows, count);
    kernels->total(cells, rows, count, totals);
    return true;
}
