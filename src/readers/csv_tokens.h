/* Cutting CSV text into records and cells, by RFC 4180 with any line ends and any separator. */
#ifndef GLIA_READERS_CSV_TOKENS_H
#define GLIA_READERS_CSV_TOKENS_H

#include "base/memory.h"
#include "base/number.h"

typedef struct glia_csv_cell {
    glia_span text; /* Without its quotes, or else without its padding. */
    bool has_doubled_quotes;
    bool is_short; /* A plain number of few digits, which was read on the way. */
    glia_short_number number;
} glia_csv_cell;

/* The byte at `end` must be a line feed, which stops every scan. */
typedef struct glia_csv_cursor {
    const char *at, *end;
    char separator;            /* A space stands for any run of spaces and tabs. */
    const char *gap, *gap_end; /* Lines to pass over, or NULL. */
    size_t gap_lines;
    size_t line;                       /* The one that `at` is on. */
    size_t kept_from_line, kept_width; /* Set by glia_csv_keep_empty_rows, */
    const char *kept_until;            /* with the end of the last cell that is not empty. */
} glia_csv_cursor;

typedef struct glia_csv_record {
    glia_csv_cell *cells; /* The first `capacity` are stored. */
    size_t capacity;
    size_t count;  /* 0 at the end of the text. */
    size_t filled; /* The count without the empty cells at its end. */
    size_t line;
    size_t skipped; /* A running count of the rows passed over that had only separators. */
} glia_csv_record;

/* Reads the next record that is not empty. Messages start with "line N". */
bool glia_csv_next(glia_csv_cursor *cursor, glia_csv_record *record, glia_error *error);

/* From here on, empty records of `width` cells are read too, between `line` and the last full one.
 */
void glia_csv_keep_empty_rows(glia_csv_cursor *cursor, size_t line, size_t width);

void glia_csv_skip_line(glia_csv_cursor *cursor);

/* A cell's text with its quotes undoubled, in `room` if it has any. `start` is NULL on failure. */
glia_span glia_csv_text(glia_csv_cell cell, glia_buffer *room, glia_error *error);

/* The line on which the byte at `offset` of some text lies. */
size_t glia_csv_line_of(const char *text, size_t offset);

#endif
