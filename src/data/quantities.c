#include "data/quantities.h"

#include "base/number.h"
#include "data/amounts.h"
#include "data/dates.h"
#include "data/missing.h"

static bool has_digit(glia_span text) {
    size_t at = 0;
    while (at < text.length && !glia_is_digit(text.start[at]))
        at++;
    return at < text.length;
}

static glia_quantity read_dressed(glia_span text) {
    glia_quantity found = {GLIA_CELL_DATE, {NAN, NAN}, 0};
    glia_amount amount;
    if (has_digit(text) && glia_read_amount(text, &amount))
        return (glia_quantity){
            GLIA_CELL_AMOUNT, {amount.readings[0], amount.readings[1]}, amount.unit};
    if (has_digit(text) && glia_read_date(text, found.readings))
        return found;
    return (glia_quantity){GLIA_CELL_WORD, {NAN, NAN}, 0};
}

glia_quantity glia_read_quantity(glia_span text, const char *missing) {
    const glia_quantity nothing = {GLIA_CELL_MISSING, {NAN, NAN}, 0};
    glia_quantity found = {GLIA_CELL_NUMBER, {NAN, NAN}, 0};
    glia_amount amount;
    text = glia_span_trim(text);
    if (glia_parse_number(text, &found.readings[0])) {
        if (glia_read_amount(text, &amount))
            found.readings[1] = amount.readings[1];
    } else if (glia_is_usually_missing(text) || glia_lists_word(missing, text)) {
        return nothing;
    } else {
        found = read_dressed(text);
    }
    const double value = found.readings[isnan(found.readings[0]) != 0];
    return missing && found.kind <= GLIA_CELL_AMOUNT && glia_lists_number(missing, value, false)
               ? nothing
               : found;
}

double glia_days_of_digits(double number) {
    const double year = (number - floor(number)) * 1e4;
    if (number > 1 && number < 13 && year > 1949 && year < 2050 && fabs(year - round(year)) < 1e-6)
        return glia_days_of(lround(year), (long)number, 1);
    if (!(number > 19000000 && number < 22000000) || number != floor(number))
        return NAN;
    const long digits = (long)number;
    return glia_days_of(digits / 10000, digits / 100 % 100, digits % 100);
}
