/* Numbers to text and back, the same in every locale. */
#ifndef GLIA_BASE_NUMBER_H
#define GLIA_BASE_NUMBER_H

#include "base/error.h"
#include "base/text.h"

#include <stdarg.h>

/* Reads a whole span as a decimal number, correctly rounded. Overflow and "inf" give infinity;
 * "nan" and hexadecimal are not numbers. */
bool glia_parse_number(glia_span text, double *value);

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

#endif
