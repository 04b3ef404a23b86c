/* One row of named text, read by a schema without allocating. */
#ifndef GLIA_DATA_NAMED_ROW_H
#define GLIA_DATA_NAMED_ROW_H

#include "data/schema.h"

/* Fills a cell for each input column, and sets the `unseen` of `answer`. */
bool glia_read_named_row(const glia_schema *schema, const glia_named_value *values, size_t count,
                         double *cells, glia_answer *answer, glia_error *error);

#endif
