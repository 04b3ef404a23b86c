/* Numbers to text and back, the same in every locale. */
#ifndef GLIA_BASE_NUMBER_H
#define GLIA_BASE_NUMBER_H

#include "base/error.h"
#include "base/text.h"

#include <float.h>
#include <stdarg.h>

/* Reads a whole span as a decimal number, correctly rounded. Overflow and "inf" give infinity;
 * "nan" and hexadecimal are not numbers. */
bool glia_parse_number(glia_span text, double *value);

typedef struct glia_short_number {
    double value;
    size_t whole_digits, decimals;
} glia_short_number;

/* Reads the "-12.345" at the start of some text that ends in another sign, and returns its end.
 * NULL unless it has from 1 to 15 digits, which one division rounds correctly. */
static inline const char *glia_scan_short_number(const char *at, glia_short_number *number) {
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    static const double signs[] = {1, -1};
    const bool is_negative = *at == '-';
    const char *start = at += is_negative;
    uint64_t digits = 0;
    for (; glia_is_digit(*at); at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    number->whole_digits = (size_t)(at - start);
    start = at += *at == '.';
    for (; glia_is_digit(*at); at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    number->decimals = (size_t)(at - start);
    if (FLT_EVAL_METHOD == 2 || number->whole_digits + number->decimals - 1 >= 15)
        return NULL;
    number->value = (double)(int64_t)digits / powers[number->decimals] * signs[is_negative];
    return at;
}

/* Reads a whole span of digits. */
bool glia_parse_count(glia_span text, uint64_t *value);

typedef struct glia_number_text {
    char text[32];
} glia_number_text;

/* As "%.*g" gives it, for 1 to 17 significant digits, but never "-0". */
glia_number_text glia_format_digits(double value, int digits);

/* The number that this text stands for. */
static inline double glia_round_digits(double value, int digits) {
    const glia_number_text rounded = glia_format_digits(value, digits);
    return glia_parse_number(glia_span_of(rounded.text), &value) ? value : (double)NAN;
}

/* The first of 15, 16 and 17 significant digits that reads back as the same number. */
glia_number_text glia_format_number(double value);

/* The same, for a number that was stored as a float. */
glia_number_text glia_format_float(float value);

/* snprintf with a decimal point. */
void glia_format(char *out, size_t size, const char *format, ...) GLIA_PRINTF(3, 4);
void glia_vformat(char *out, size_t size, const char *format, va_list arguments) GLIA_PRINTF(3, 0);

/* For qsort. */
static inline int glia_compare_doubles(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

#endif
