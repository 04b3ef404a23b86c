#include "data/dataset.h"

#include "base/bounds.h"
#include "base/number.h"
#include "data/sparse.h"

#include <string.h>

static size_t column_of_name(const glia_data *data, size_t index) {
    return ((const size_t *)(const void *)data->named_columns.bytes)[index];
}

glia_data *glia_data_new(glia_context *context, const char *name, glia_error *error) {
    glia_data *data = glia_new_object(context, sizeof *data, error);
    if (!data)
        return NULL;
    data->blocks.arena = data->named_columns.arena = &data->arena;
    data->names = glia_dictionary_in(&data->arena);
    data->name = glia_copy_text(&data->arena, name, strlen(name), error);
    if (data->name)
        return data;
    glia_data_free(data);
    return NULL;
}

void glia_data_free(glia_data *data) {
    if (data)
        glia_arena_free(&data->arena);
}

bool glia_data_check_size(const char *name, size_t rows, size_t columns, glia_error *error) {
    if (columns == 0)
        return GLIA_FAIL(error, GLIA_ERROR_DATA, "%s: there are no columns", name);
    if (rows > GLIA_MAX_ROWS || columns > GLIA_MAX_COLUMNS)
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT,
                         "%s: %zu rows of %zu columns are past the limit of %d rows or %d columns",
                         name, rows, columns, GLIA_MAX_ROWS, GLIA_MAX_COLUMNS);
    return true;
}

static bool add_name(glia_data *data, const char *name, size_t column, glia_error *error) {
    const size_t known = data->names.count;
    size_t index;
    if (!name || !name[0])
        return true;
    if (!glia_dictionary_add(&data->names, glia_span_of(name), &index, error))
        return false;
    if (index < known)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s: columns %zu and %zu are both named \"%.60s\"; rename one", data->name,
                         column_of_name(data, index) + 1, column + 1, name);
    return glia_buffer_append(&data->named_columns, &column, sizeof column, error);
}

bool glia_data_add(glia_data *data, glia_data_block block, size_t rows, glia_error *error) {
    const size_t columns = block.cells.columns;
    if (!glia_data_check_size(data->name, rows, glia_plus(data->columns, columns), error))
        return false;
    if (data->columns > 0 && rows != data->rows)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s has %zu rows, but there are %zu labels; each row needs one",
                         data->name, data->rows, rows);
    block.first_column = data->columns;
    for (size_t i = 0; block.headings && i < columns; i++)
        if (!add_name(data, block.headings[i].name, block.first_column + i, error))
            return false;
    data->rows = rows;
    data->columns += columns;
    data->target_columns += block.is_target ? columns : 0;
    return glia_buffer_append(&data->blocks, &block, sizeof block, error);
}

glia_heading *glia_data_new_headings(glia_data *data, size_t columns, glia_error *error) {
    glia_heading *headings = glia_allocate(&data->arena, columns, sizeof *headings, error);
    for (size_t i = 0; headings && i < columns; i++)
        headings[i].words = glia_dictionary_in(&data->arena);
    return headings;
}

bool glia_heading_add_word(glia_heading *heading, glia_span word, double *cell, glia_error *error) {
    size_t index = 0;
    if (word.length > 0 && !glia_dictionary_add(&heading->words, word, &index, error))
        return false;
    *cell = word.length > 0 ? (double)index : (double)NAN;
    return true;
}

bool glia_heading_set_problem(glia_heading *heading, glia_error *error, const char *format, ...) {
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    glia_format_message(message, format, arguments);
    va_end(arguments);
    heading->problem = glia_copy_text(heading->words.words.arena, message, strlen(message), error);
    return heading->problem != NULL;
}

glia_data_view glia_data_view_of(const glia_data *data, size_t column) {
    const glia_data_block *block = glia_data_blocks(data);
    for (size_t count = glia_data_block_count(data); count > 1; count -= count / 2)
        block += block[count / 2].first_column <= column ? count / 2 : 0;
    const size_t offset = column - block->first_column;
    glia_data_view view = {.block = block, .cells = block->cells};
    if (!block->sparse)
        view.cells.first =
            (const char *)view.cells.first + offset * glia_cell_size(view.cells.type);
    view.cells.columns -= offset;
    if (block->headings) {
        const glia_heading *heading = &block->headings[offset];
        view.name = heading->name;
        view.words = heading->words.count > 0 ? &heading->words : NULL;
        view.problem = heading->problem;
        view.is_date = heading->is_date;
    }
    return view;
}

bool glia_data_is_named(const glia_data *data) {
    return glia_data_view_of(data, 0).name != NULL;
}

size_t glia_data_find(const glia_data *data, glia_span name) {
    const size_t index = glia_dictionary_match(&data->names, name);
    return index == SIZE_MAX ? index : column_of_name(data, index);
}

glia_column_names glia_data_list_names(const glia_data *data) {
    glia_column_names list = {""};
    if (data->names.count == 0)
        glia_format(list.text, sizeof list.text, "have no names; give a position from 1 to %zu",
                    data->columns);
    for (size_t i = 0; i < data->names.count; i++) {
        const size_t used = strlen(list.text);
        const bool fits = used + 50 < sizeof list.text;
        glia_format(list.text + used, sizeof list.text - used, "%s%.40s", i ? ", " : "are ",
                    fits ? glia_dictionary_words(&data->names)[i] : "...");
        if (!fits)
            break;
    }
    return list;
}

glia_column_label glia_label_column(const char *name, size_t index) {
    glia_column_label label;
    if (name && name[0])
        glia_format(label.text, sizeof label.text, "column \"%.60s\"", name);
    else
        glia_format(label.text, sizeof label.text, "column %zu", index + 1);
    return label;
}
