/* Numbers as spreadsheets dress them: "1 234,5", "$1,234.50", "12%", "(40)". */
#ifndef GLIA_DATA_AMOUNTS_H
#define GLIA_DATA_AMOUNTS_H

#include "base/text.h"

typedef struct glia_amount {
    double
        readings[2]; /* With a decimal point and with a decimal comma; NaN where that cannot be. */
    size_t unit;     /* Tells percent and the currencies apart; 0 for none. */
} glia_amount;

enum { GLIA_PERCENT = 1, GLIA_DOLLAR, GLIA_POUND };

bool glia_read_amount(glia_span text, glia_amount *amount);

#endif
