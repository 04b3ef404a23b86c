/* The columns that are to be carried through to a file of predictions. */
#include "readers/readers.h"

#include "base/number.h"
#include "data/roles.h"

bool glia_kept_choose(glia_data *data, const char *names, glia_error *error) {
    glia_column_list list;
    if (!glia_list_columns(&list, &data->arena, data, names, "keep", error))
        return false;
    data->kept = (glia_kept){list.columns, list.count, {.arena = &data->arena}};
    return true;
}

bool glia_kept_add(glia_data *data, glia_span text, glia_error *error) {
    return glia_buffer_append(&data->kept.texts, text.start, text.length, error) &&
           glia_buffer_append(&data->kept.texts, "", 1, error);
}

static bool spell_cell(glia_data *data, size_t row, size_t column, glia_error *error) {
    const glia_data_view view = glia_data_view_of(data, column);
    const double cell = glia_cell(&view.cells, row, 0);
    const glia_number_text number = view.cells.type == GLIA_TYPE_FLOAT
                                        ? glia_format_float((float)cell)
                                        : glia_format_number(cell);
    const glia_date_text date = glia_date_spell(view.is_date ? cell : (double)NAN);
    const char *text = view.is_date ? date.text : number.text;
    if (view.words && !isnan(cell))
        text = glia_dictionary_words(view.words)[(size_t)cell];
    return glia_kept_add(data, glia_span_of(isnan(cell) ? "" : text), error);
}

bool glia_kept_spell(glia_data *data, const char *names, glia_error *error) {
    bool ok = glia_kept_choose(data, names, error);
    for (size_t i = 0; ok && i < data->rows * data->kept.count; i++)
        ok =
            spell_cell(data, i / data->kept.count, data->kept.columns[i % data->kept.count], error);
    return ok;
}
