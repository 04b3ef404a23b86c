/* The categories of a text column and the classes of a target: collecting them from training
 * data, and finding them again in other data. */
#ifndef GLIA_DATA_CATEGORIES_H
#define GLIA_DATA_CATEGORIES_H

#include "data/dataset.h"
#include "data/schema.h"

/* Text with more than a handful of values, most of them in one row alone, names rows rather than
 * describing them. */
static inline bool glia_hardly_repeats(size_t values, size_t rows) {
    return values > 20 && values > rows / 2;
}

/* Gives a field these words as its categories, in order of their bytes. Sorts `words`. */
bool glia_set_text_categories(glia_field *field, const glia_data *data, const char **words,
                              size_t count, glia_error *error);

/* The distinct values of a numeric column, ascending, in `values` of `most` + 1 places. The count
 * stops at `most` + 1. */
size_t glia_distinct_numbers(const glia_cells *cells, size_t rows, double *values, size_t most);

/* Gives a field these values of a column of `type` as its categories. */
bool glia_set_numbered_categories(glia_field *field, const double *values, size_t count,
                                  glia_type type, glia_error *error);

/* As glia_dictionary_match, and a numbered category is found in any spelling. */
size_t glia_find_category(const glia_field *field, glia_span word);

typedef struct glia_unknowns {
    size_t rows;
    char example[64];
} glia_unknowns;

/* For each row of a column: the index of its category, NaN, or GLIA_UNKNOWN_CATEGORY. */
const float *glia_index_categories(glia_arena *arena, const glia_field *field,
                                   const glia_data *data, size_t column, glia_unknowns *unknowns,
                                   glia_error *error);

#endif
