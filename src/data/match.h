/* Finding a model's fields in a data set: by name, or by position where either has no names. */
#ifndef GLIA_DATA_MATCH_H
#define GLIA_DATA_MATCH_H

#include "data/dataset.h"
#include "data/schema.h"

/* Stores the position in `data` of the first column of a field of the schema. */
bool glia_match_input(const glia_schema *schema, const glia_field *field, const glia_data *data,
                      size_t *column, glia_error *error);
bool glia_match_target(const glia_schema *schema, const glia_field *field, const glia_data *data,
                       size_t *column, glia_error *error);

#endif
