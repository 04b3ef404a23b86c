/* Reading one cell of text as whatever it can be. */
#ifndef GLIA_DATA_QUANTITIES_H
#define GLIA_DATA_QUANTITIES_H

#include "base/text.h"
#include "glia.h"

typedef enum glia_cell_kind {
    GLIA_CELL_MISSING,
    GLIA_CELL_NUMBER,
    GLIA_CELL_AMOUNT, /* A number that is not plain. */
    GLIA_CELL_DATE,
    GLIA_CELL_WORD,
    GLIA_CELL_KINDS
} glia_cell_kind;

typedef struct glia_quantity {
    glia_cell_kind kind;
    /* A number with a decimal point and with a decimal comma, or a date with the day first and with
     * the month first. NaN where that cannot be. */
    double readings[2];
    size_t unit; /* As in glia_amount. */
} glia_quantity;

/* How a file writes what could be read in two ways, as far as it showed. */
typedef struct glia_notation {
    glia_decimal decimal;
    glia_dates dates;
} glia_notation;

/* `missing` lists further spellings of a missing cell, or is NULL. */
glia_quantity glia_read_quantity(glia_span text, const char *missing);

/* A number such as 20240131 or 01.2024, as days; or NaN. */
double glia_days_of_digits(double number);

#endif
