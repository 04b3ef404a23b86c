/* CSV. A first pass reads every cell as a number and counts those that are not. A second, only if
 * some column proves to be text, collects its words. */
#include "readers/csv_lines.h"
#include "readers/csv_tokens.h"
#include "readers/missing.h"

#include "base/error.h"

#include <iconv.h>
#include <string.h>

typedef struct csv_table {
    glia_reading *reading;
    glia_csv_cursor start;
    glia_csv_record record;
    size_t width, first_line;
    glia_csv_column *columns;
    glia_heading *headings;
    glia_buffer cells; /* double[lines][width], the first line included. */
    size_t lines, last_line;
    glia_buffer room;
} csv_table;

static bool convert_encoding(glia_source *source, const char *encoding, glia_error *error) {
    enum { MOST_GROWTH = 4 };
    glia_buffer utf8 = {.arena = source->content.arena};
    if (!glia_buffer_reserve(&utf8, glia_times(source->content.size, MOST_GROWTH), error))
        return false;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--encoding \"%.60s\" is unknown; `iconv -l` lists the names", encoding);
    char *in = source->content.bytes;
    char *out = utf8.bytes;
    size_t in_left = source->content.size;
    size_t out_left = utf8.capacity;
    (void)iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    if (in_left > 0)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s: byte %zu is not %.60s; check --encoding",
                         source->name, source->content.size - in_left + 1, encoding);
    utf8.size = utf8.capacity - out_left;
    glia_buffer_release(&source->content);
    source->content = utf8;
    source->can_rewind = false;
    return true;
}

static bool load_text(csv_table *table, glia_error *error) {
    glia_source *source = &table->reading->source;
    const char *encoding = table->reading->options->encoding;
    if (!glia_source_fill(source, SIZE_MAX, error) ||
        (encoding && !convert_encoding(source, encoding, error)) ||
        !glia_buffer_append(&source->content, "\n", 1, error))
        return false;
    const glia_span text = {source->content.bytes, source->content.size - 1};
    const size_t valid = glia_utf8_length(text);
    if (valid < text.length)
        return GLIA_FAIL(
            error, GLIA_ERROR_FORMAT,
            "%s: line %zu is not UTF-8 text; name the file's encoding with --encoding, "
            "such as windows-1252 or utf-16",
            source->name, glia_csv_line_of(text.start, valid));
    const size_t mark = glia_source_starts_with(source, "\xef\xbb\xbf", 3) ? 3 : 0;
    table->start =
        (glia_csv_cursor){.at = text.start + mark, .end = text.start + text.length, .line = 1};
    glia_csv_choose_separator(&table->start);
    return true;
}

static bool next_record(csv_table *table, glia_csv_cursor *cursor, glia_error *error) {
    const char *name = table->reading->source.name;
    const glia_csv_record *record = &table->record;
    if (!glia_csv_next(cursor, &table->record, error)) {
        glia_error_locate(error, "%s", name);
        return false;
    }
    if (record->count == 0 || table->width == 0 || record->count == table->width)
        return true;
    const char *remedy = "put quotes round a cell with a separator";
    if (record->count < table->width)
        remedy = "complete the row, or remove it";
    else if (table->lines == 1 && record->count == table->width + 1 && table->width > 1)
        remedy = "name every column, row names too, and put quotes round a cell with a separator";
    else if (table->lines <= 5)
        remedy = "remove any title above the header, or put quotes round a cell with a separator";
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

static void read_line(csv_table *table, double *values) {
    for (size_t i = 0; i < table->width; i++) {
        const glia_witness cell = {table->record.cells[i].text, table->record.line};
        glia_csv_column *column = &table->columns[i];
        const glia_cell_kind kind =
            glia_csv_classify(cell.text, table->reading->data->missing, &values[i]);
        if (table->lines > 0) {
            glia_csv_count(column, kind, values[i], cell);
            if (kind == GLIA_CELL_NUMBER && table->start.separator != ',')
                glia_csv_count_dots(column, values[i], cell);
        } else {
            column->top = cell.text;
            column->top_kind = kind;
        }
    }
}

static bool is_text(const glia_csv_column *column) {
    return column->words > 0 || column->wanted >= GLIA_WANT_TEXT;
}

/* Whether the cells' text is needed again, for their words or for a message. */
static bool needs_text(const csv_table *table) {
    for (const glia_csv_column *column = table->columns; column < table->columns + table->width;
         column++)
        if (is_text(column) || column->infinity.line || (column->grouped.line && !column->decimals))
            return true;
    return false;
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
        untitled += name.length == 0 && table->columns[i].words > 0;
    }
    return untitled * 2 <= table->width ||
           GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                     "%s: line %zu leaves most columns without a name; remove any title above the "
                     "header",
                     table->reading->source.name, table->first_line);
}

static void count_first_line(csv_table *table) {
    for (size_t i = 0; i < table->width; i++) {
        glia_csv_column *column = &table->columns[i];
        glia_csv_count(column, column->top_kind, line_cells(table, 0)[i],
                       (glia_witness){column->top, table->first_line});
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
        if (table->columns[i].word.line == table->last_line)
            table->columns[i].words = 0;
}

static bool read_word(csv_table *table, size_t column, double *value, glia_error *error) {
    const char *missing = table->reading->data->missing;
    const glia_span word =
        glia_span_trim(glia_csv_text(table->record.cells[column], &table->room, error));
    if (!word.start)
        return false;
    const bool is_word_anyway = table->columns[column].wanted == GLIA_WANT_EVERY_WORD &&
                                glia_is_usually_missing(word) && !glia_lists_word(missing, word);
    return (glia_csv_classify(word, missing, value) == GLIA_CELL_MISSING && !is_word_anyway) ||
           glia_heading_add_word(&table->headings[column], word, value, error);
}

static bool read_words(csv_table *table, size_t first, glia_error *error) {
    bool any = false;
    for (size_t i = 0; i < table->width; i++)
        any |= is_text(&table->columns[i]);
    glia_csv_cursor cursor = table->start;
    for (size_t line = 0; any && line < table->lines; line++) {
        if (!next_record(table, &cursor, error))
            return false;
        for (size_t i = 0; line >= first && i < table->width; i++)
            if (is_text(&table->columns[i]) &&
                !read_word(table, i, line_cells(table, line) + i, error))
                return false;
    }
    return true;
}

static bool judge_columns(csv_table *table, glia_error *error) {
    for (size_t i = 0; i < table->width; i++)
        if (!glia_csv_judge(table->reading, &table->columns[i], i, &table->headings[i], error))
            return false;
    return true;
}

bool glia_read_csv(glia_reading *reading, glia_error *error) {
    csv_table table = {
        .reading = reading, .cells.arena = &reading->data->arena, .room.arena = &reading->scratch};
    if (!load_text(&table, error) || !measure(&table, error) || !read_numbers(&table, error) ||
        !recall_text(&table, error))
        return false;
    if (table.record.skipped > 0)
        glia_note(reading->scratch.context, "%s: skipping %zu row%s of empty cells",
                  reading->source.name, table.record.skipped, glia_plural(table.record.skipped));
    const glia_switch header =
        glia_csv_has_header(reading, table.columns, table.width, table.lines - 1);
    if (header == GLIA_SWITCH_AUTO)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                         "%s: line %zu could be names or data; say which with --header yes or no",
                         reading->source.name, table.first_line);
    const bool has_header = header == GLIA_YES;
    if (!has_header)
        count_first_line(&table);
    if (!reading->options->labels)
        drop_totals(&table, has_header);
    const glia_data_block block = {
        .cells = glia_cells_of(line_cells(&table, has_header), GLIA_DOUBLE, table.width),
        .headings = table.headings,
        .is_target = reading->is_target};
    const bool ok = (!has_header || read_names(&table, error)) &&
                    glia_data_add(reading->data, block, table.lines - has_header, error) &&
                    glia_csv_want(reading, table.columns, table.width, error) &&
                    recall_text(&table, error) && read_words(&table, has_header, error) &&
                    judge_columns(&table, error);
    glia_buffer_release(&reading->source.content);
    return ok;
}
