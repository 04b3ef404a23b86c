/* Threads only look words up. A cell with a new one holds the place of its text, until the calling
 * thread adds it, so that words are numbered in the order of the file. */
#include "readers/csv_words.h"

#include "base/bounds.h"
#include "data/missing.h"

#include <string.h>

/* The sign bit tells a place from an index. Below it come a flag, the offset and the length. */
enum { IS_PLACE = 63, HAS_DOUBLED_QUOTES = 62, LENGTH_BITS = 25 };
_Static_assert(GLIA_MAX_CELL_BYTES < 1 << LENGTH_BITS, "a cell's length must fit its bits");

static void look_up(const glia_csv_table *table, size_t column, double *value) {
    const glia_csv_cell *cell = &table->record.cells[column];
    const size_t index = cell->has_doubled_quotes
                             ? SIZE_MAX
                             : glia_dictionary_find(&table->headings[column].words, cell->text);
    const uint64_t place =
        (uint64_t)1 << IS_PLACE | (uint64_t)cell->has_doubled_quotes << HAS_DOUBLED_QUOTES |
        (uint64_t)(cell->text.start - table->start.at) << LENGTH_BITS | cell->text.length;
    *value = cell->text.length ? (double)index : (double)NAN;
    if (cell->text.length && index == SIZE_MAX)
        memcpy(value, &place, sizeof place);
}

static bool add_word(glia_csv_table *table, size_t column, double *value, glia_error *error) {
    const char *missing = table->reading->data->missing;
    uint64_t place;
    memcpy(&place, value, sizeof place);
    if (!(place >> IS_PLACE))
        return true;
    const glia_csv_cell cell = {.text = {table->start.at + (place << 2 >> (LENGTH_BITS + 2)),
                                         (size_t)(place % (1U << LENGTH_BITS))},
                                .has_doubled_quotes = place >> HAS_DOUBLED_QUOTES & 1};
    const glia_span word = glia_span_trim(glia_csv_text(cell, &table->room, error));
    const bool is_missing =
        glia_is_usually_missing(word)
            ? table->columns[column].wanted != GLIA_WANT_EVERY_WORD ||
                  glia_lists_word(missing, word)
            : missing && glia_read_quantity(word, missing).kind == GLIA_CELL_MISSING;
    *value = NAN;
    return word.start &&
           (is_missing || glia_heading_add_word(&table->headings[column], word, value, error));
}

static bool add_words(glia_csv_table *table, size_t first_line, const char *at, glia_error *error) {
    (void)at;
    for (size_t i = 0; i < table->width; i++)
        for (size_t line = glia_max(first_line, table->has_header);
             line < table->lines && glia_csv_is_text(&table->columns[i]); line++)
            if (!add_word(table, i, glia_csv_row(table, line) + i, error))
                return false;
    return true;
}

/* The first pass took a cell's first reading, or its only one. */
static bool needs_other_reading(const glia_csv_column *column) {
    return column->reading == 1 && (column->marks.doubt.line || column->order.doubt.line);
}

static bool reread_line(glia_csv_table *table, double *values, glia_error *error) {
    glia_data *data = table->reading->data;
    if (table->lines == 0 && table->has_header)
        return true;
    for (size_t i = 0; i < table->width; i++) {
        if (glia_csv_is_text(&table->columns[i]))
            look_up(table, i, values + i);
        else if (needs_other_reading(&table->columns[i]))
            values[i] = glia_read_quantity(table->record.cells[i].text, data->missing).readings[1];
    }
    for (size_t k = 0; !table->reading->is_target && k < data->kept.count; k++) {
        if (table->is_trial)
            return false;
        const glia_span text =
            glia_csv_text(table->record.cells[data->kept.columns[k]], &table->room, error);
        if (!text.start || !glia_kept_add(data, text, error))
            return false;
    }
    return true;
}

bool glia_csv_reread(glia_csv_table *table, glia_error *error) {
    const char *keep = table->reading->is_target ? NULL : table->reading->options->keep;
    bool any = keep != NULL;
    for (size_t i = 0; i < table->width; i++)
        any |= glia_csv_is_text(&table->columns[i]) || needs_other_reading(&table->columns[i]);
    return (!keep || glia_kept_choose(table->reading->data, keep, error)) &&
           (!any ||
            glia_csv_walk(table, (glia_csv_pass){reread_line, add_words, table->lines}, error));
}
