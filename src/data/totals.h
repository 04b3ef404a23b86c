#ifndef GLIA_DATA_TOTALS_H
#define GLIA_DATA_TOTALS_H

#include "data/binding.h"

/* Totals each column over `count` of `rows`, or over the first rows if that is NULL. */
bool glia_total_columns(glia_totals *totals, glia_arena *scratch, const glia_cells *cells,
                        const uint32_t *rows, size_t count, glia_error *error);

/* The same for sparse inputs, whose zeros count too. */
bool glia_total_sparse(glia_totals *totals, glia_arena *scratch, const glia_binding *binding,
                       const uint32_t *rows, size_t count, glia_error *error);

#endif
