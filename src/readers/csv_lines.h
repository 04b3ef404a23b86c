/* Judging the first and the last line of a CSV file: names, data or totals. */
#ifndef GLIA_READERS_CSV_LINES_H
#define GLIA_READERS_CSV_LINES_H

#include "readers/csv_columns.h"

/* Whether the first line names the columns, by how it differs from the `rows` below it. AUTO if
 * that cannot be told, as with "country,2019,2020". */
glia_switch glia_csv_has_header(const glia_reading *reading, const glia_csv_column *columns,
                                size_t count, size_t rows);

/* Whether the last of the rows holds the sums of those above it. */
bool glia_csv_ends_in_totals(const double *cells, size_t rows, size_t width);

#endif
