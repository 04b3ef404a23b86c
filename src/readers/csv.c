/* CSV. A first pass reads every cell as a number and counts those that are not. A second, only if
 * some column proves to be text or to have another notation, collects its words or reads it again.
 */

#include "data/dates.h"
#include "readers/csv_lines.h"
#include "readers/csv_words.h"

#include "base/error.h"

#include <string.h>

static bool find_table(glia_csv_table *table, glia_error *error) {
    glia_span text;
    if (!glia_load_text(table->reading, &text, error) ||
        !glia_csv_find_layout(
            &table->layout,
            (glia_csv_cursor){.at = text.start, .end = text.start + text.length, .line = 1},
            table->reading, error))
        return false;
    table->start = table->layout.start;
    if (!table->reading->is_target)
        table->reading->data->separator = table->start.separator;
    return true;
}

/* Sizes everything by the first record. */
static bool measure(glia_csv_table *table, glia_error *error) {
    glia_reading *reading = table->reading;
    glia_csv_cursor cursor = table->start;
    if (!glia_csv_next_row(table, &cursor, error))
        return false;
    if (table->record.count == 0)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s is empty", reading->source.name);
    const size_t width = table->width = table->record.capacity = table->record.count;
    table->first_line = table->record.line;
    table->named = table->record.filled;
    table->record.skipped = 0;
    /* Rows that must line up with predictions, or with labels, count even if they are empty. */
    if (reading->options->schema || reading->options->labels)
        glia_csv_keep_empty_rows(&table->start, table->first_line, width);
    if (!glia_data_check_size(reading->source.name, 1, width, error))
        return false;
    table->record.cells = glia_allocate(&reading->scratch, width, sizeof(glia_csv_cell), error);
    table->columns = glia_allocate(&reading->scratch, width, sizeof *table->columns, error);
    table->headings = glia_data_new_headings(reading->data, width, error);
    return table->record.cells && table->columns && table->headings;
}

/* Most cells of most files are such, and after the first few they show nothing new. */
static inline bool count_short(glia_csv_column *column, const glia_csv_cell *cell) {
    const glia_short_number number = cell->number;
    if (!cell->is_short || column->counts[GLIA_CELL_NUMBER] == 0)
        return false;
    const bool is_doubtful =
        number.decimals == 3 && number.whole_digits <= 3 && fabs(number.value) >= 1;
    if (number.decimals > 0 && !(is_doubtful ? column->marks.doubt : column->marks.only[0]).line)
        return false;
    column->has_short_whole |= number.decimals == 0 && number.whole_digits <= 3;
    column->counts[GLIA_CELL_NUMBER]++;
    return true;
}

/* A column that is plainly text needs no more looking at than its first word got. */
static glia_quantity read_cell(const glia_csv_table *table, const glia_csv_column *column,
                               glia_span text) {
    const char *missing = table->reading->data->missing;
    if (column->counts[GLIA_CELL_WORD] > 1000 && glia_csv_quantities(column) == 0 && !missing)
        return (glia_quantity){GLIA_CELL_WORD, {NAN, NAN}, 0};
    return glia_read_quantity(text, missing);
}

static bool read_line(glia_csv_table *table, double *values, glia_error *error) {
    (void)error;
    const bool is_plain = !table->reading->data->missing;
    for (size_t i = 0; i < table->width; i++) {
        const glia_csv_cell *cell = &table->record.cells[i];
        glia_csv_column *column = &table->columns[i];
        if (is_plain && count_short(column, cell)) {
            values[i] = cell->number.value;
            continue;
        }
        const glia_quantity found = read_cell(table, column, cell->text);
        values[i] = found.readings[isnan(found.readings[0]) != 0];
        if (table->lines > 0) {
            glia_csv_count(column, &found, (glia_witness){cell->text, table->record.line});
        } else {
            column->top = cell->text;
            column->top_kind = found.kind;
        }
    }
    return true;
}

/* Whether the cells' text may be needed again, for their words or for a message. */
static bool needs_text(const glia_csv_table *table) {
    for (const glia_csv_column *column = table->columns; column < table->columns + table->width;
         column++)
        if (glia_csv_is_text(column) || column->infinity.line ||
            glia_csv_quantities(column) > column->counts[GLIA_CELL_NUMBER] ||
            (column->marks.doubt.line && !column->marks.only[0].line))
            return true;
    return table->reading->options->keep || table->reading->options->decimal == GLIA_DECIMAL_COMMA;
}

/* A large table of numbers takes the place of its text as it is read, and not twice the memory. */
static bool forget_text(glia_csv_table *table, size_t first_line, const char *at,
                        glia_error *error) {
    glia_source *source = &table->reading->source;
    glia_csv_cursor first = table->start;
    glia_csv_record record = {0};
    (void)first_line;
    if (needs_text(table))
        return true;
    if (!glia_csv_next(&first, &record, error))
        return false;
    glia_source_forget(source, (size_t)(first.at - source->content.bytes),
                       (size_t)(at - source->content.bytes));
    return true;
}

static bool recall_text(const glia_csv_table *table, glia_error *error) {
    return !needs_text(table) || glia_source_recall(&table->reading->source, error);
}

static bool read_names(glia_csv_table *table, glia_error *error) {
    glia_csv_cursor cursor = table->start;
    size_t untitled = 0;
    if (!glia_csv_next_row(table, &cursor, error))
        return false;
    for (size_t i = 0; i < table->width; i++) {
        const glia_span name =
            glia_span_trim(glia_csv_text(table->record.cells[i], &table->room, error));
        if (name.start)
            table->headings[i].name =
                glia_copy_text(&table->reading->data->arena, name.start, name.length, error);
        if (!table->headings[i].name)
            return false;
        untitled += name.length == 0 && table->columns[i].counts[GLIA_CELL_WORD] > 0;
    }
    return untitled * 2 <= table->width ||
           GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                     "%s: line %zu leaves most columns without a name; for a title above the "
                     "header give --title-lines",
                     table->reading->source.name, table->first_line);
}

static void count_first_line(glia_csv_table *table) {
    for (size_t i = 0; i < table->width; i++) {
        glia_csv_column *column = &table->columns[i];
        const glia_quantity found = glia_read_quantity(column->top, table->reading->data->missing);
        glia_csv_count(column, &found, (glia_witness){column->top, table->first_line});
    }
    if (table->reading->options->header == GLIA_SWITCH_AUTO && !table->reading->is_target)
        glia_note(table->reading->scratch.context,
                  "%s: line %zu is read as data; if it names the columns, use --header yes",
                  table->reading->source.name, table->first_line);
}

static void drop_totals(glia_csv_table *table, size_t first) {
    if (!glia_csv_ends_in_totals(glia_csv_row(table, first), table->lines - first, table->width))
        return;
    glia_note(table->reading->scratch.context,
              "%s: skipping line %zu, which holds the totals of the rows above",
              table->reading->source.name, table->last_line);
    table->lines--;
    for (size_t i = 0; i < table->width; i++)
        if (table->columns[i].firsts[GLIA_CELL_WORD].line == table->last_line)
            table->columns[i].counts[GLIA_CELL_WORD] = 0;
}

static bool speaks_of_dates(const char *name) {
    for (size_t left = strlen(name); left >= 3; left--, name++)
        if (glia_choice_index("dat|day|mon", (glia_span){name, 3}) != SIZE_MAX)
            return true;
    return false;
}

/* 20240131 and 01.2024 are dates only if the name or the model says so, and all can be. */
static void read_digit_dates(const glia_csv_table *table, size_t first, size_t i) {
    glia_heading *heading = &table->headings[i];
    const glia_csv_column *column = &table->columns[i];
    const char *name = heading->name ? heading->name : "";
    bool is_date = !glia_csv_is_text(column) && column->counts[GLIA_CELL_NUMBER] > 0 &&
                   (column->wanted == GLIA_WANT_EITHER ? speaks_of_dates(name)
                                                       : column->wanted == GLIA_WANT_DATES);
    for (size_t line = first; is_date && line < table->lines; line++)
        is_date = isnan(glia_csv_row(table, line)[i]) ||
                  !isnan(glia_days_of_digits(glia_csv_row(table, line)[i]));
    for (size_t line = first; is_date && line < table->lines; line++)
        glia_csv_row(table, line)[i] = glia_days_of_digits(glia_csv_row(table, line)[i]);
    heading->is_date |= is_date;
}

/* Two digits from 69 on are taken as 19xx. Those just below are hardly meant as 20xx. */
static bool check_centuries(const glia_csv_table *table, size_t first, size_t i,
                            glia_error *error) {
    const glia_witness cell = table->columns[i].firsts[GLIA_CELL_DATE];
    const double far = glia_days_of(2050, 1, 1);
    size_t digits = 0;
    bool is_far = false;
    for (size_t k = 0; k < cell.text.length && digits < 4; k++)
        digits = glia_is_digit(cell.text.start[k]) ? digits + 1 : 0;
    if (cell.line == 0 || digits == 4 || glia_csv_is_text(&table->columns[i]))
        return true;
    for (size_t line = first; line < table->lines; line++)
        is_far |= glia_csv_row(table, line)[i] >= far;
    return !is_far || glia_csv_blame(table->reading, &table->headings[i], i, cell,
                                     "has a year of two digits, and those from 50 to 68 in this "
                                     "column could be of either century; write the years in full",
                                     error);
}

static bool judge_columns(glia_csv_table *table, size_t first, glia_error *error) {
    for (size_t i = 0; i < table->width; i++) {
        read_digit_dates(table, first, i);
        if (!check_centuries(table, first, i, error) ||
            !glia_csv_judge(table->reading, &table->columns[i], i, &table->headings[i], error))
            return false;
    }
    return true;
}

static void note_skipped(const glia_csv_table *table) {
    const glia_reading *reading = table->reading;
    const size_t counts[] = {table->layout.title_lines, table->layout.unit_lines,
                             table->layout.footer_lines, table->record.skipped};
    static const char *const places[] = {"above the header (--title-lines)",
                                         "of units below the header (--unit-lines)",
                                         "below the table (--footer-lines)", "of empty cells"};
    for (size_t i = 0; i < GLIA_COUNT(counts); i++)
        if (counts[i] > 0)
            glia_note(reading->scratch.context, "%s: skipping %zu line%s %s", reading->source.name,
                      counts[i], glia_plural(counts[i]), places[i]);
}

/* What was taken for a title above rows without names may as well be their header. */
static bool find_header(const glia_csv_table *table, bool *has_header, glia_error *error) {
    const glia_reading *reading = table->reading;
    const glia_switch header =
        glia_csv_has_header(reading, table->columns, table->width, table->lines - 1);
    *has_header = header == GLIA_YES;
    if (table->layout.has_guessed_titles && !*has_header)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                         "%s: the lines before line %zu do not fit the rest; if they are a title, "
                         "give --title-lines",
                         reading->source.name, table->first_line);
    return header != GLIA_SWITCH_AUTO ||
           GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                     "%s: line %zu could be names or data; say which with --header yes or no",
                     reading->source.name, table->first_line);
}

bool glia_read_csv(glia_reading *reading, glia_error *error) {
    glia_csv_table table = {
        .reading = reading, .cells.arena = &reading->data->arena, .room.arena = &reading->scratch};
    bool has_header;
    if (!find_table(&table, error) || !measure(&table, error) ||
        !glia_csv_walk(&table, (glia_csv_pass){read_line, forget_text, SIZE_MAX}, error) ||
        !recall_text(&table, error) || !find_header(&table, &has_header, error))
        return false;
    table.has_header = has_header;
    note_skipped(&table);
    if (!has_header)
        count_first_line(&table);
    if (!reading->options->labels && reading->options->footer_lines == GLIA_AUTO)
        drop_totals(&table, has_header);
    const glia_data_block block = {
        .cells = glia_cells_of(glia_csv_row(&table, has_header), GLIA_TYPE_DOUBLE, table.width),
        .headings = table.headings,
        .is_target = reading->is_target};
    const bool ok =
        (!has_header || read_names(&table, error)) &&
        glia_data_add(reading->data, block, table.lines - has_header, error) &&
        glia_csv_want(reading, table.columns, table.width, error) && recall_text(&table, error) &&
        glia_csv_choose_readings(reading, table.columns, table.headings, table.width, error) &&
        glia_csv_reread(&table, error) && judge_columns(&table, has_header, error);
    glia_buffer_release(&reading->source.content);
    return ok;
}
