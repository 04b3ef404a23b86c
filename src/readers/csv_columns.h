/* Judging what the cells of a CSV column are. Each thing is decided once for the whole column. */
#ifndef GLIA_READERS_CSV_COLUMNS_H
#define GLIA_READERS_CSV_COLUMNS_H

#include "data/quantities.h"
#include "readers/readers.h"

/* A cell to show in a message. */
typedef struct glia_witness {
    glia_span text;
    size_t line; /* 0 while there is none. */
} glia_witness;

typedef enum glia_wanted {
    GLIA_WANT_EITHER,
    GLIA_WANT_NUMBERS,
    GLIA_WANT_DATES,
    GLIA_WANT_TEXT,
    GLIA_WANT_EVERY_WORD /* Text, in which "NA" and its like are words too. */
} glia_wanted;

/* What a column's numbers, or its dates, show of which of their two readings is meant. */
typedef struct glia_evidence {
    glia_witness only[2]; /* Cells that have just that reading, */
    glia_witness doubt;   /* and one whose two differ. */
} glia_evidence;

typedef struct glia_csv_column {
    size_t counts[GLIA_CELL_KINDS]; /* Below the first line, until that is known to be data. */
    glia_evidence marks, order;
    bool has_short_whole; /* Such as 624, which goes with 1.109 if the dot marks thousands. */
    glia_witness firsts[GLIA_CELL_KINDS], infinity;
    size_t unit, united; /* Of the first amount that has one, and how many share it. */
    glia_witness other_unit;

    glia_span top; /* The cell on the first line, which may be a name. */
    glia_cell_kind top_kind;
    size_t top_repeats;

    glia_wanted wanted;
    size_t reading; /* Which of the two holds. */
} glia_csv_column;

static inline size_t glia_csv_numbers(const glia_csv_column *column) {
    return column->counts[GLIA_CELL_NUMBER] + column->counts[GLIA_CELL_AMOUNT];
}

static inline size_t glia_csv_quantities(const glia_csv_column *column) {
    return glia_csv_numbers(column) + column->counts[GLIA_CELL_DATE];
}

static inline bool glia_csv_is_text(const glia_csv_column *column) {
    return column->counts[GLIA_CELL_WORD] > 0 || column->wanted >= GLIA_WANT_TEXT ||
           (column->counts[GLIA_CELL_DATE] > 0 && glia_csv_numbers(column) > 0);
}

void glia_csv_count(glia_csv_column *column, const glia_quantity *found, glia_witness cell);

/* Whether `later` differs from `earlier` in its counts alone. It then keeps what it gained on
 * those, for glia_csv_add_gains. */
bool glia_csv_take_gains(glia_csv_column *later, const glia_csv_column *earlier);
void glia_csv_add_gains(glia_csv_column *column, const glia_csv_column *gains);

/* Sets `wanted` from the options, once the block is in the data. */
bool glia_csv_want(glia_reading *reading, glia_csv_column *columns, size_t count,
                   glia_error *error);

/* Then sets each `reading` and the data's notation, and gives a problem to a column whose reading
 * cannot be told. */
bool glia_csv_choose_readings(glia_reading *reading, glia_csv_column *columns,
                              glia_heading *headings, size_t count, glia_error *error);

/* Gives a column whose words have been read a problem, if they may be numbers gone wrong. */
bool glia_csv_judge(glia_reading *reading, const glia_csv_column *column, size_t index,
                    glia_heading *heading, glia_error *error);

/* Gives a column a problem that names a cell, unless it has one. */
bool glia_csv_blame(const glia_reading *reading, glia_heading *heading, size_t index,
                    glia_witness cell, const char *diagnosis, glia_error *error);

#endif
