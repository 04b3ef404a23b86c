#include "data/categories.h"

#include "base/number.h"
#include "data/binding.h"
#include "data/roles.h"

#include <stdlib.h>
#include <string.h>

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* "Yes" and "yes" may be a slip, or may differ as "A" and "a" do in a table of letters. */
static void note_case_twins(const glia_field *field, const glia_data *data) {
    const char *const *words = glia_dictionary_words(&field->categories);
    for (size_t i = 0, twins[2]; i < field->categories.count; i++) {
        if (glia_dictionary_spellings(&field->categories, glia_span_of(words[i]), twins) < 2)
            continue;
        glia_note(data->arena.context,
                  "%s: %s has both \"%.60s\" and \"%.60s\", which are kept apart; if they mean the "
                  "same, spell them the same",
                  data->name, glia_label_column(field->name, field->source).text, words[twins[0]],
                  words[twins[1]]);
        return;
    }
}

bool glia_set_text_categories(glia_field *field, const glia_data *data, const char **words,
                              size_t count, glia_error *error) {
    qsort((void *)words, count, sizeof *words, compare_words);
    for (size_t i = 0, index; i < count; i++)
        if (!glia_dictionary_add(&field->categories, glia_span_of(words[i]), &index, error))
            return false;
    note_case_twins(field, data);
    return true;
}

/* The first place in ascending `values` that holds `value` or more. */
static size_t lower_bound(const double *values, size_t count, double value) {
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += values[low + count / 2 - 1] < value ? count / 2 : 0;
    return low + (count == 1 && values[low] < value);
}

size_t glia_distinct_numbers(const glia_cells *cells, size_t rows, double *values, size_t most) {
    size_t count = 0;
    for (size_t row = 0; row < rows && count <= most; row++) {
        const double value = glia_cell(cells, row, 0);
        const size_t at = lower_bound(values, count, value);
        if (isnan(value) || (at < count && values[at] == value))
            continue;
        memmove(values + at + 1, values + at, (count++ - at) * sizeof *values);
        values[at] = value;
    }
    return count;
}

static glia_number_text spell(double value, glia_type type) {
    return type == GLIA_TYPE_FLOAT && value != floor(value) ? glia_format_float((float)value)
                                                            : glia_format_number(value);
}

bool glia_set_numbered_categories(glia_field *field, const double *values, size_t count,
                                  glia_type type, glia_error *error) {
    field->numbered = true;
    for (size_t i = 0, index; i < count; i++) {
        const glia_number_text label = spell(values[i], type);
        if (!glia_dictionary_add(&field->categories, glia_span_of(label.text), &index, error))
            return false;
    }
    return true;
}

/* Turns a column's cells into category indices: a word by its number, a value by its rank. */
typedef struct translation {
    double *values; /* Ascending; NULL for a column of words. */
    float *indices;
    size_t count;
} translation;

size_t glia_find_category(const glia_field *field, glia_span word) {
    double value;
    size_t index = glia_dictionary_match(&field->categories, word);
    if (index == SIZE_MAX && field->numbered && glia_parse_number(word, &value)) {
        const glia_number_text usual = glia_format_number(value);
        index = glia_dictionary_find(&field->categories, glia_span_of(usual.text));
    }
    return index;
}

/* Fails if the categories are text that numbers cannot be told apart in: "01" and "1", or none
 * that is a number at all. */
static bool translate_numbers(translation *table, const glia_field *field, glia_type type) {
    for (size_t i = 0; i < field->categories.count; i++) {
        double value;
        if (!glia_parse_number(glia_span_of(glia_dictionary_words(&field->categories)[i]), &value))
            continue;
        value = type == GLIA_TYPE_FLOAT ? (double)(float)value : value;
        const size_t at = lower_bound(table->values, table->count, value);
        if (at < table->count && table->values[at] == value)
            return false;
        const size_t after = table->count++ - at;
        memmove(table->values + at + 1, table->values + at, after * sizeof *table->values);
        memmove(table->indices + at + 1, table->indices + at, after * sizeof *table->indices);
        table->values[at] = value;
        table->indices[at] = (float)i;
    }
    return table->count > 0;
}

static bool make_translation(translation *table, glia_arena *arena, const glia_field *field,
                             const glia_data *data, size_t column, glia_error *error) {
    const glia_data_view view = glia_data_view_of(data, column);
    const size_t size = view.words ? view.words->count : field->categories.count;
    *table = (translation){.indices = glia_allocate(arena, size, sizeof(float), error)};
    if (!table->indices)
        return false;
    for (size_t i = 0; view.words && i < size; i++) {
        const size_t index =
            glia_find_category(field, glia_span_of(glia_dictionary_words(view.words)[i]));
        table->indices[i] = index == SIZE_MAX ? GLIA_UNKNOWN_CATEGORY : (float)index;
    }
    if (view.words)
        return true;
    table->values = glia_allocate(arena, size, sizeof(double), error);
    double first;
    if (!table->values || translate_numbers(table, field, view.cells.type) ||
        glia_distinct_numbers(&view.cells, data->rows, &first, 0) == 0)
        return table->values != NULL;
    return GLIA_FAIL(error, GLIA_ERROR_DATA,
                     "%s: %s holds numbers, but the model knows it as text, such as \"%.60s\"",
                     data->name, glia_label_column(view.name, column).text,
                     glia_dictionary_words(&field->categories)[0]);
}

static float translate(const translation *table, double cell) {
    if (isnan(cell))
        return NAN;
    if (!table->values)
        return table->indices[(size_t)cell];
    const size_t at = lower_bound(table->values, table->count, cell);
    return at < table->count && table->values[at] == cell ? table->indices[at]
                                                          : GLIA_UNKNOWN_CATEGORY;
}

const float *glia_index_categories(glia_arena *arena, const glia_field *field,
                                   const glia_data *data, size_t column, glia_unknowns *unknowns,
                                   glia_error *error) {
    const glia_data_view view = glia_data_view_of(data, column);
    translation table;
    if ((field->numbered && !glia_check_column(view, error)) ||
        !make_translation(&table, arena, field, data, column, error))
        return NULL;
    float *indices = glia_allocate(arena, data->rows, sizeof *indices, error);
    unknowns->rows = 0;
    for (size_t row = 0; indices && row < data->rows; row++) {
        const double cell = glia_cell(&view.cells, row, 0);
        indices[row] = translate(&table, cell);
        if (indices[row] == GLIA_UNKNOWN_CATEGORY && unknowns->rows++ == 0)
            glia_format(unknowns->example, sizeof unknowns->example, "%s",
                        view.words ? glia_dictionary_words(view.words)[(size_t)cell]
                                   : spell(cell, view.cells.type).text);
    }
    return indices;
}
