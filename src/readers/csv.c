/* CSV. A first pass reads every cell as a number and counts those that are not. A second, only if
 * some column proves to be text or to have another notation, collects its words or reads it again.
 */
#include "data/missing.h"
#include "readers/csv_layout.h"
#include "readers/csv_lines.h"

#include "base/error.h"

#include <string.h>

typedef struct csv_table {
    glia_reading *reading;
    glia_csv_layout layout;
    glia_csv_cursor start;
    glia_csv_record record;
    size_t width, named, first_line;
    glia_csv_column *columns;
    glia_heading *headings;
    glia_buffer cells; /* double[lines][width], the first line included. */
    size_t lines, last_line;
    glia_buffer room;
} csv_table;

static bool find_table(csv_table *table, glia_error *error) {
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

/* Either the header or the rows may have separators at their ends that the others lack. */
static bool fits(csv_table *table) {
    glia_csv_record *record = &table->record;
    if (record->count != table->layout.body_width || record->filled > table->width ||
        record->count < table->named)
        return false;
    for (; record->count < table->width; record->count++)
        record->cells[record->count] = (glia_csv_cell){.text.start = ""};
    return true;
}

static bool next_record(csv_table *table, glia_csv_cursor *cursor, glia_error *error) {
    const char *name = table->reading->source.name;
    const glia_csv_record *record = &table->record;
    if (!glia_csv_next(cursor, &table->record, error)) {
        glia_error_locate(error, "%s", name);
        return false;
    }
    if (record->count == 0 || table->width == 0 || record->count == table->width || fits(table))
        return true;
    const char *remedy = "put quotes round a cell with a separator, or give --separator";
    if (record->count < table->width)
        remedy = "complete the row or remove it, or if it ends the file give --footer-lines";
    else if (table->lines == 1 && record->count == table->width + 1 && table->width > 1)
        remedy = "name every column, row names too, and put quotes round a cell with a separator";
    else if (table->lines <= 5)
        remedy = "give --title-lines for a title, or --separator, or put quotes round a cell with "
                 "a separator";
    return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                     "%s: line %zu has %zu field%s, but line %zu has %zu; %s", name, record->line,
                     record->count, glia_plural(record->count), table->first_line, table->width,
                     remedy);
}

/* Sizes everything by the first record. */
static bool measure(csv_table *table, glia_error *error) {
    glia_reading *reading = table->reading;
    glia_csv_cursor cursor = table->start;
    if (!next_record(table, &cursor, error))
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

static double *line_cells(const csv_table *table, size_t line) {
    return (double *)(void *)table->cells.bytes + line * table->width;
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
static glia_quantity read_cell(const csv_table *table, const glia_csv_column *column,
                               glia_span text) {
    const char *missing = table->reading->data->missing;
    if (column->counts[GLIA_CELL_WORD] > 1000 && glia_csv_quantities(column) == 0 && !missing)
        return (glia_quantity){GLIA_CELL_WORD, {NAN, NAN}, 0};
    return glia_read_quantity(text, missing);
}

static void read_line(csv_table *table, double *values) {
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
}

/* The first pass took a cell's first reading, or its only one. */
static bool needs_rereading(const glia_csv_column *column) {
    return glia_csv_is_text(column) ||
           (column->reading == 1 && (column->marks.doubt.line || column->order.doubt.line));
}

/* Whether the cells' text may be needed again, for their words or for a message. */
static bool needs_text(const csv_table *table) {
    for (const glia_csv_column *column = table->columns; column < table->columns + table->width;
         column++)
        if (glia_csv_is_text(column) || column->infinity.line ||
            glia_csv_quantities(column) > column->counts[GLIA_CELL_NUMBER] ||
            (column->marks.doubt.line && !column->marks.only[0].line))
            return true;
    return table->reading->options->keep || table->reading->options->decimal == GLIA_DECIMAL_COMMA;
}

/* A large table of numbers takes the place of its text as it is read, and not twice the memory. */
static void forget_text(const csv_table *table, const glia_csv_cursor *cursor, size_t *first_end) {
    glia_source *source = &table->reading->source;
    const size_t done = (size_t)(cursor->at - source->content.bytes);
    *first_end = table->lines == 0 ? done : *first_end;
    if (table->lines % (1 + 4096 / table->width) == 0 && !needs_text(table))
        glia_source_forget(source, *first_end, done);
}

static bool recall_text(const csv_table *table, glia_error *error) {
    return !needs_text(table) || glia_source_recall(&table->reading->source, error);
}

static bool read_numbers(csv_table *table, glia_error *error) {
    const size_t line_size = table->width * sizeof(double);
    size_t first_end = 0;
    for (glia_csv_cursor cursor = table->start; next_record(table, &cursor, error);
         table->lines++) {
        if (table->record.count == 0)
            return true;
        if (!glia_buffer_reserve(&table->cells, line_size, error))
            return false;
        table->cells.size += line_size;
        table->last_line = table->record.line;
        read_line(table, line_cells(table, table->lines));
        forget_text(table, &cursor, &first_end);
    }
    return false;
}

static bool read_names(csv_table *table, glia_error *error) {
    glia_csv_cursor cursor = table->start;
    size_t untitled = 0;
    if (!next_record(table, &cursor, error))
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

static void count_first_line(csv_table *table) {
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

static void drop_totals(csv_table *table, size_t first) {
    if (!glia_csv_ends_in_totals(line_cells(table, first), table->lines - first, table->width))
        return;
    glia_note(table->reading->scratch.context,
              "%s: skipping line %zu, which holds the totals of the rows above",
              table->reading->source.name, table->last_line);
    table->lines--;
    for (size_t i = 0; i < table->width; i++)
        if (table->columns[i].firsts[GLIA_CELL_WORD].line == table->last_line)
            table->columns[i].counts[GLIA_CELL_WORD] = 0;
}

static bool read_word(csv_table *table, size_t column, double *value, glia_error *error) {
    const char *missing = table->reading->data->missing;
    const glia_span word =
        glia_span_trim(glia_csv_text(table->record.cells[column], &table->room, error));
    const bool is_missing =
        glia_is_usually_missing(word)
            ? table->columns[column].wanted != GLIA_WANT_EVERY_WORD ||
                  glia_lists_word(missing, word)
            : missing && glia_read_quantity(word, missing).kind == GLIA_CELL_MISSING;
    *value = NAN;
    return word.start &&
           (is_missing || glia_heading_add_word(&table->headings[column], word, value, error));
}

static bool reread_line(csv_table *table, double *values, glia_error *error) {
    glia_data *data = table->reading->data;
    for (size_t i = 0; i < table->width; i++) {
        const glia_csv_column *column = &table->columns[i];
        if (glia_csv_is_text(column) && !read_word(table, i, values + i, error))
            return false;
        if (!glia_csv_is_text(column) && needs_rereading(column))
            values[i] = glia_read_quantity(table->record.cells[i].text, data->missing).readings[1];
    }
    for (size_t k = 0; !table->reading->is_target && k < data->kept.count; k++) {
        const glia_span text =
            glia_csv_text(table->record.cells[data->kept.columns[k]], &table->room, error);
        if (!text.start || !glia_kept_add(data, text, error))
            return false;
    }
    return true;
}

static bool reread(csv_table *table, size_t first, glia_error *error) {
    const char *keep = table->reading->is_target ? NULL : table->reading->options->keep;
    bool any = keep != NULL;
    for (size_t i = 0; i < table->width; i++)
        any |= needs_rereading(&table->columns[i]);
    glia_csv_cursor cursor = table->start;
    if (keep && !glia_kept_choose(table->reading->data, keep, error))
        return false;
    for (size_t line = 0; any && line < table->lines; line++)
        if (!next_record(table, &cursor, error) ||
            (line >= first && !reread_line(table, line_cells(table, line), error)))
            return false;
    return true;
}

/* Eight digits are a date only where the name or the model says so, and all of them can be. */
static void read_digit_dates(const csv_table *table, size_t first, size_t i) {
    glia_heading *heading = &table->headings[i];
    const glia_csv_column *column = &table->columns[i];
    const char *name = heading->name ? heading->name : "";
    bool is_date =
        !glia_csv_is_text(column) && column->counts[GLIA_CELL_NUMBER] > 0 &&
        (column->wanted == GLIA_WANT_EITHER ? strcasestr(name, "dat") || strcasestr(name, "day")
                                            : column->wanted == GLIA_WANT_DATES);
    for (size_t line = first; is_date && line < table->lines; line++)
        is_date = isnan(line_cells(table, line)[i]) ||
                  !isnan(glia_days_of_digits(line_cells(table, line)[i]));
    for (size_t line = first; is_date && line < table->lines; line++)
        line_cells(table, line)[i] = glia_days_of_digits(line_cells(table, line)[i]);
    heading->is_date |= is_date;
}

static bool judge_columns(csv_table *table, size_t first, glia_error *error) {
    for (size_t i = 0; i < table->width; i++) {
        read_digit_dates(table, first, i);
        if (!glia_csv_judge(table->reading, &table->columns[i], i, &table->headings[i], error))
            return false;
    }
    return true;
}

static void note_skipped(const csv_table *table) {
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
static bool find_header(const csv_table *table, bool *has_header, glia_error *error) {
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
    csv_table table = {
        .reading = reading, .cells.arena = &reading->data->arena, .room.arena = &reading->scratch};
    bool has_header;
    if (!find_table(&table, error) || !measure(&table, error) || !read_numbers(&table, error) ||
        !recall_text(&table, error) || !find_header(&table, &has_header, error))
        return false;
    note_skipped(&table);
    if (!has_header)
        count_first_line(&table);
    if (!reading->options->labels && reading->options->footer_lines == GLIA_AUTO)
        drop_totals(&table, has_header);
    const glia_data_block block = {
        .cells = glia_cells_of(line_cells(&table, has_header), GLIA_DOUBLE, table.width),
        .headings = table.headings,
        .is_target = reading->is_target};
    const bool ok =
        (!has_header || read_names(&table, error)) &&
        glia_data_add(reading->data, block, table.lines - has_header, error) &&
        glia_csv_want(reading, table.columns, table.width, error) && recall_text(&table, error) &&
        glia_csv_choose_readings(reading, table.columns, table.headings, table.width, error) &&
        reread(&table, has_header, error) && judge_columns(&table, has_header, error);
    glia_buffer_release(&reading->source.content);
    return ok;
}
