#include "readers/csv_tokens.h"

#include "base/bounds.h"
#include "base/error.h"

#include <string.h>

static bool ends_cell(const glia_csv_cursor *cursor, char c) {
    return c == cursor->separator || c == '\n' || c == '\r' ||
           (c == '\t' && cursor->separator == ' ');
}

static void skip_padding(glia_csv_cursor *cursor) {
    while ((*cursor->at == ' ' || *cursor->at == '\t') && !ends_cell(cursor, *cursor->at))
        cursor->at++;
}

size_t glia_csv_line_of(const char *text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    return line;
}

static void skip_blanks(glia_csv_cursor *cursor) {
    while (*cursor->at == ' ' || *cursor->at == '\t')
        cursor->at++;
}

static bool read_quoted(glia_csv_cursor *cursor, glia_csv_cell *cell, glia_error *error) {
    const char *start = cursor->at + 1;
    const char *close = memchr(start, '"', (size_t)(cursor->end - start));
    for (; close && close[1] == '"'; cell->has_doubled_quotes = true)
        close = memchr(close + 2, '"', (size_t)(cursor->end - close - 2));
    if (!close)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT, "line %zu: a quote is opened and never closed",
                         cursor->line);
    cell->text = (glia_span){start, (size_t)(close - start)};
    cursor->at = close + 1;
    skip_padding(cursor);
    if (!ends_cell(cursor, *cursor->at))
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                         "line %zu: text follows the closing quote of \"%.*s\"; write a quote "
                         "inside a cell twice, and separate columns by commas",
                         cursor->line, GLIA_QUOTE(cell->text));
    cursor->line += glia_csv_line_of(start, cell->text.length) - 1;
    return true;
}

static bool read_text(glia_csv_cursor *cursor, glia_csv_cell *cell, glia_error *error) {
    skip_padding(cursor);
    *cell = (glia_csv_cell){.text.start = cursor->at};
    if (*cursor->at == '"')
        return read_quoted(cursor, cell, error);
    const char *at = cursor->at;
    while (!ends_cell(cursor, *at))
        at++;
    cursor->at = at;
    while (at > cell->text.start && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    cell->text.length = (size_t)(at - cell->text.start);
    return true;
}

static void skip_line_end(glia_csv_cursor *cursor) {
    cursor->at += cursor->at[0] == '\r' && cursor->at[1] == '\n';
    cursor->at += cursor->at < cursor->end;
    cursor->line++;
}

void glia_csv_skip_line(glia_csv_cursor *cursor) {
    cursor->at += strcspn(cursor->at, "\r\n");
    skip_line_end(cursor);
}

static inline bool read_cell(glia_csv_cursor *cursor, glia_csv_cell *cell, glia_error *error) {
    const char *end = glia_scan_short_number(cursor->at, &cell->number);
    if (end && ends_cell(cursor, *end)) {
        cell->text = (glia_span){cursor->at, (size_t)(end - cursor->at)};
        cell->has_doubled_quotes = false;
        cell->is_short = true;
        cursor->at = end;
        return true;
    }
    return read_text(cursor, cell, error) &&
           (cell->text.length <= GLIA_MAX_CELL_BYTES ||
            GLIA_FAIL(error, GLIA_ERROR_LIMIT, "line %zu: a cell is over %d bytes long",
                      cursor->line, GLIA_MAX_CELL_BYTES));
}

static bool pass_separator(glia_csv_cursor *cursor) {
    if (cursor->separator == ' ') {
        skip_blanks(cursor);
        return *cursor->at != '\n' && *cursor->at != '\r';
    }
    if (*cursor->at != cursor->separator)
        return false;
    cursor->at++;
    return true;
}

static bool read_record(glia_csv_cursor *cursor, glia_csv_record *record, glia_error *error) {
    glia_csv_cell spare;
    size_t count = 0;
    size_t filled = 0;
    record->line = cursor->line;
    if (cursor->separator == ' ')
        skip_blanks(cursor);
    do {
        glia_csv_cell *cell = count < record->capacity ? &record->cells[count] : &spare;
        if (!read_cell(cursor, cell, error))
            return false;
        count++;
        filled = cell->text.length > 0 ? count : filled;
    } while (pass_separator(cursor));
    record->count = count;
    record->filled = filled;
    skip_line_end(cursor);
    return true;
}

bool glia_csv_next(glia_csv_cursor *cursor, glia_csv_record *record, glia_error *error) {
    while (cursor->at < cursor->end) {
        if (cursor->at == cursor->gap) {
            cursor->at = cursor->gap_end;
            cursor->line += cursor->gap_lines;
            continue;
        }
        const bool quoted = *cursor->at == '"';
        if (!read_record(cursor, record, error))
            return false;
        /* A table of one column writes a missing cell as "". */
        if (record->filled > 0 || (quoted && record->count == 1) ||
            (record->count == cursor->kept_width && record->line > cursor->kept_from_line &&
             cursor->at < cursor->kept_until))
            return true;
        record->skipped += record->count > 1;
    }
    record->count = 0;
    return true;
}

void glia_csv_keep_empty_rows(glia_csv_cursor *cursor, size_t line, size_t width) {
    const char *last = cursor->end;
    while (last > cursor->at && (ends_cell(cursor, last[-1]) || last[-1] == ' '))
        last--;
    cursor->kept_from_line = line;
    cursor->kept_width = width;
    cursor->kept_until = last;
}

glia_span glia_csv_text(glia_csv_cell cell, glia_buffer *room, glia_error *error) {
    if (!cell.has_doubled_quotes)
        return cell.text;
    if (!glia_buffer_reserve(room, cell.text.length, error))
        return (glia_span){NULL, 0};
    size_t length = 0;
    for (size_t i = 0; i < cell.text.length; i += cell.text.start[i] == '"' ? 2 : 1)
        room->bytes[length++] = cell.text.start[i];
    return (glia_span){room->bytes, length};
}
