/* Finding the table in a CSV file: its separator, and the titles, units and footers around it. */
#ifndef GLIA_READERS_CSV_LAYOUT_H
#define GLIA_READERS_CSV_LAYOUT_H

#include "readers/csv_tokens.h"
#include "readers/readers.h"

typedef struct glia_csv_layout {
    glia_csv_cursor start; /* It passes over all but the table. */
    size_t body_width; /* Of the rows below the header, which may differ by trailing separators. */
    bool has_guessed_titles;
    size_t title_lines, unit_lines, footer_lines;
} glia_csv_layout;

/* `whole` is a cursor on all the text, with no separator yet. */
bool glia_csv_find_layout(glia_csv_layout *layout, glia_csv_cursor whole,
                          const glia_reading *reading, glia_error *error);

#endif
