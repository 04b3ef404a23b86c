/* Judging what the cells of a CSV column are. Each thing is decided once for the whole column. */
#ifndef GLIA_READERS_CSV_COLUMNS_H
#define GLIA_READERS_CSV_COLUMNS_H

#include "readers/readers.h"

typedef enum glia_cell_kind { GLIA_CELL_MISSING, GLIA_CELL_NUMBER, GLIA_CELL_WORD } glia_cell_kind;

/* A cell to show in a message. */
typedef struct glia_witness {
    glia_span text;
    size_t line; /* 0 while there is none. */
} glia_witness;

typedef enum glia_wanted {
    GLIA_WANT_EITHER,
    GLIA_WANT_NUMBERS,
    GLIA_WANT_TEXT,
    GLIA_WANT_EVERY_WORD /* Text, in which "NA" and its like are words too. */
} glia_wanted;

typedef struct glia_csv_column {
    glia_span top; /* The cell on the first line, which may be a name. */
    glia_cell_kind top_kind;
    size_t top_repeats;

    size_t numbers, words; /* Below the first line, until that is known to be data. */
    glia_witness word, infinity;
    glia_witness grouped; /* A number such as 1.109, whose dot could mark thousands, */
    size_t ungrouped;     /* the numbers such as 624 that would then go with it, */
    size_t decimals;      /* and those that show the dot to be a decimal point. */
    glia_wanted wanted;
} glia_csv_column;

/* `value` is NaN for all but a number. `missing` lists further spellings, or is NULL. */
glia_cell_kind glia_csv_classify(glia_span text, const char *missing, double *value);

void glia_csv_count(glia_csv_column *column, glia_cell_kind kind, double value, glia_witness cell);

/* Only for files that commas do not separate, as they may come from where a dot marks thousands. */
void glia_csv_count_dots(glia_csv_column *column, double value, glia_witness cell);

/* Sets `wanted` from the options, once the block is in the data. */
bool glia_csv_want(glia_reading *reading, glia_csv_column *columns, size_t count,
                   glia_error *error);

/* Gives a column whose words have been read a problem, if they may be numbers gone wrong. */
bool glia_csv_judge(glia_reading *reading, const glia_csv_column *column, size_t index,
                    glia_heading *heading, glia_error *error);

#endif
