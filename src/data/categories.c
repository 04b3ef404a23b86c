#include "data/categories.h"

#include "base/number.h"
#include "data/binding.h"
#include "data/roles.h"

#include <stdlib.h>
#include <string.h>

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool glia_set_text_categories(glia_field *field, const char **words, size_t count,
                              glia_error *error) {
    qsort((void *)words, count, sizeof *words, compare_words);
    for (size_t i = 0, index; i < count; i++)
        if (!glia_dictionary_add(&field->categories, glia_span_of(words[i]), &index, error))
            return false;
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
    return type == GLIA_FLOAT && value != floor(value) ? glia_format_float((float)value)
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

/* A field's categories in lower case, to find one whose case was typed otherwise. */
typedef struct folding {
    glia_dictionary words;
    size_t *categories; /* For each word; SIZE_MAX if several fold to it. */
    glia_buffer room;
    const char *twins[2]; /* Two that differ in case alone, if any do. */
} folding;

static bool fold(folding *table, const char *word, glia_span *folded, glia_error *error) {
    const size_t length = strlen(word);
    if (!glia_buffer_reserve(&table->room, length, error))
        return false;
    for (size_t i = 0; i < length; i++)
        table->room.bytes[i] = glia_lower(word[i]);
    *folded = (glia_span){table->room.bytes, length};
    return true;
}

static bool make_folding(folding *table, glia_arena *arena, const glia_field *field,
                         glia_error *error) {
    const char *const *words = glia_dictionary_words(&field->categories);
    *table = (folding){glia_dictionary_in(arena),
                       glia_allocate(arena, field->categories.count, sizeof(size_t), error),
                       {.arena = arena},
                       {NULL, NULL}};
    for (size_t i = 0, index; table->categories && i < field->categories.count; i++) {
        const size_t known = table->words.count;
        glia_span folded;
        if (!fold(table, words[i], &folded, error) ||
            !glia_dictionary_add(&table->words, folded, &index, error))
            return false;
        if (index < known && !table->twins[0]) {
            table->twins[0] = words[table->categories[index]];
            table->twins[1] = words[i];
        }
        table->categories[index] = index < known ? SIZE_MAX : i;
    }
    return table->categories != NULL;
}

bool glia_note_case_twins(glia_arena *scratch, const glia_field *field, const glia_data *data,
                          glia_error *error) {
    folding table;
    if (!make_folding(&table, scratch, field, error))
        return false;
    if (table.twins[0])
        glia_note(scratch->context,
                  "%s: %s has both \"%.60s\" and \"%.60s\", which are kept apart; if they mean the "
                  "same, spell them the same",
                  data->name, glia_label_column(field->name, field->source).text, table.twins[0],
                  table.twins[1]);
    return true;
}

static bool translate_words(float *indices, glia_arena *arena, const glia_field *field,
                            const glia_dictionary *words, glia_error *error) {
    folding table = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *word = glia_dictionary_words(words)[i];
        size_t index = glia_find_category(field, glia_span_of(word));
        if (index == SIZE_MAX) {
            glia_span folded;
            if ((!table.categories && !make_folding(&table, arena, field, error)) ||
                !fold(&table, word, &folded, error))
                return false;
            index = glia_dictionary_find(&table.words, folded);
            index = index == SIZE_MAX ? index : table.categories[index];
        }
        indices[i] = index == SIZE_MAX ? GLIA_UNKNOWN_CATEGORY : (float)index;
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
    size_t index = glia_dictionary_find(&field->categories, word);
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
        value = type == GLIA_FLOAT ? (double)(float)value : value;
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
    if (view.words)
        return translate_words(table->indices, arena, field, view.words, error);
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
