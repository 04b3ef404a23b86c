/* Going through the lines of a CSV table, on several threads where that changes nothing. */
#ifndef GLIA_READERS_CSV_WALK_H
#define GLIA_READERS_CSV_WALK_H

#include "readers/csv_columns.h"
#include "readers/csv_layout.h"

typedef struct glia_csv_table {
    glia_reading *reading;
    glia_csv_layout layout;
    glia_csv_cursor start;
    glia_csv_record record;
    size_t width, named, first_line;
    glia_csv_column *columns;
    glia_heading *headings;
    glia_buffer cells; /* double[lines][width], the first line included. */
    size_t lines;      /* Those walked so far. */
    size_t last_line;
    bool has_header;
    bool is_trial; /* A thread's copy, which may not allocate or change what the copies share. */
    glia_buffer room;
} glia_csv_table;

static inline double *glia_csv_row(const glia_csv_table *table, size_t line) {
    return (double *)(void *)table->cells.bytes + line * table->width;
}

/* Reads a record, which must fit the table once that has a width. */
bool glia_csv_next_row(glia_csv_table *table, glia_csv_cursor *cursor, glia_error *error);

typedef struct glia_csv_pass {
    /* Takes the table's record. If it fails in a trial, the line is taken again outside one. */
    bool (*take_line)(glia_csv_table *table, double *values, glia_error *error);
    /* Follows each stretch of lines, which ends at `at`, on the calling thread. */
    bool (*passed)(glia_csv_table *table, size_t first_line, const char *at, glia_error *error);
    size_t most_lines;
} glia_csv_pass;

bool glia_csv_walk(glia_csv_table *table, glia_csv_pass pass, glia_error *error);

#endif
