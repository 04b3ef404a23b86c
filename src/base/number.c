#include "base/number.h"

#include "base/memory.h"
#include "base/system.h"

#include <float.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Any double printed in full with "%f" is shorter. */
enum { LONGEST_NUMBER = 400 };

/* The powers of ten that a double holds exactly. */
static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* A number as `digits` times ten to the `exponent`. `digits` wraps if there are over 19. */
typedef struct decimal {
    uint64_t digits;
    size_t digit_count;
    long exponent;
} decimal;

static const char *scan_digits(const char *at, const char *end, decimal *number) {
    const char *start = at;
    for (; at < end && glia_is_digit(*at); at++)
        number->digits = number->digits * 10 + (uint64_t)(*at - '0');
    number->digit_count += (size_t)(at - start);
    return at;
}

static const char *scan_sign(const char *at, const char *end, bool *negative) {
    *negative = at < end && *at == '-';
    return at + (at < end && (*at == '-' || *at == '+'));
}

/* Returns whether [at, end) is an unsigned decimal number. */
static bool scan_decimal(const char *at, const char *end, decimal *number) {
    at = scan_digits(at, end, number);
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = scan_digits(fraction, end, number);
        number->exponent = (long)(fraction - at);
    }
    if (number->digit_count == 0 || at == end || (*at != 'e' && *at != 'E'))
        return number->digit_count > 0 && at == end;
    bool negative;
    decimal power = {0};
    at = scan_digits(scan_sign(at + 1, end, &negative), end, &power);
    const long size = power.digit_count > 6 ? 1000000 : (long)power.digits;
    number->exponent += negative ? -size : size;
    return power.digit_count > 0 && at == end;
}

/* Clinger (1990): where both factors are exact, one operation rounds correctly. Up to 19 digits are
 * exact in a wider type, and rounding that again is safe unless it lies midway between doubles. */
static bool convert_exactly(decimal number, double *value) {
    const size_t size = (size_t)(number.exponent < 0 ? -number.exponent : number.exponent);
    if (number.digit_count > 19 || size >= GLIA_COUNT(powers))
        return false;
    const double power = powers[size];
    if (FLT_EVAL_METHOD != 2 && number.digits >> DBL_MANT_DIG == 0) {
        *value =
            number.exponent < 0 ? (double)number.digits / power : (double)number.digits * power;
        return true;
    }
    const long double digits = (long double)number.digits;
    const long double wide =
        number.exponent < 0 ? digits / (long double)power : digits * (long double)power;
    *value = (double)wide;
    const long double mirrored = wide + (wide - (long double)*value);
    return LDBL_MANT_DIG >= 64 && (mirrored == wide || (long double)(double)mirrored != mirrored);
}

static double convert_in_c_locale(glia_span text) {
    char copy[LONGEST_NUMBER + 1];
    memcpy(copy, text.start, text.length);
    copy[text.length] = '\0';
    void *callers = glia_plain_numbers_begin();
    const double value = strtod(copy, NULL);
    glia_plain_numbers_end(callers);
    return value;
}

bool glia_parse_number(glia_span text, double *value) {
    if (text.length == 0)
        return false;
    const char *end = text.start + text.length;
    bool negative;
    const char *start = scan_sign(text.start, end, &negative);
    const glia_span body = {start, (size_t)(end - start)};
    decimal number = {0};
    if (body.length > LONGEST_NUMBER)
        return false;
    if (scan_decimal(start, end, &number)) {
        if (!convert_exactly(number, value))
            *value = convert_in_c_locale(body);
    } else if (glia_span_is_any_case(body, "inf") || glia_span_is_any_case(body, "infinity")) {
        *value = HUGE_VAL;
    } else {
        return false;
    }
    *value = negative ? -*value : *value;
    return true;
}

bool glia_parse_count(glia_span text, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < text.length; i++)
        if (!glia_is_digit(text.start[i]) || __builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, (uint64_t)(text.start[i] - '0'), value))
            return false;
    return text.length > 0;
}

/* Rounds a positive number to `count` digits, the first of which stands for ten to `*exponent`.
 * Gives up where the error of its two operations could change one. */
static bool round_to_digits(double value, int count, char *digits, int *exponent) {
    const int most = (int)GLIA_COUNT(powers) - 1;
    if (count > 9 || !(value >= 1e-35 && value < powers[count]))
        return false;
    *exponent = (int)floor(log10(value));
    const int shift = count - 1 - *exponent;
    if (shift < 0 || shift > 2 * most)
        return false;
    const double scaled = value * powers[shift / 2] * powers[shift - shift / 2];
    uint32_t whole = (uint32_t)(scaled + 0.5);
    if (scaled < powers[count - 1] || whole >= powers[count] || fabs(scaled - whole) > 0.5 - 1e-6)
        return false;
    for (int i = count; i-- > 0; whole /= 10)
        digits[i] = (char)('0' + whole % 10);
    return true;
}

/* As "%g" does: fixed from 0.0001 up, and without zeros at the end. */
static void lay_out(char *out, const char *digits, int count, int exponent) {
    const int point = exponent < -4 ? 0 : exponent;
    while (count - 1 > point && digits[count - 1] == '0')
        count--;
    for (int place = point < 0 ? point : 0; place < count; place++) {
        *out++ = (char)(place < 0 ? '0' : digits[place]);
        if (place == point && place + 1 < count)
            *out++ = '.';
    }
    const char suffix[] = {'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10),
                           '\0'};
    memcpy(out, exponent < -4 ? suffix : "", exponent < -4 ? sizeof suffix : 1);
}

/* Predictions are written by the million, and printf would take most of the time. */
glia_number_text glia_format_digits(double value, int digits) {
    glia_number_text out = {"-"};
    char rounded[9] = {0};
    int exponent;
    if (round_to_digits(fabs(value), digits, rounded, &exponent))
        lay_out(out.text + (value < 0), rounded, digits, exponent);
    else
        glia_format(out.text, sizeof out.text, "%.*g", digits, value + 0.0);
    return out;
}

static glia_number_text format_shortest(double value, bool single) {
    const int most = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    for (int digits = single ? FLT_DIG : DBL_DIG;; digits++) {
        double back = 0;
        const glia_number_text out = glia_format_digits(value, digits);
        if (digits == most || !glia_parse_number(glia_span_of(out.text), &back) ||
            (single ? (double)(float)back : back) == value)
            return out;
    }
}

glia_number_text glia_format_number(double value) {
    return format_shortest(value, false);
}

glia_number_text glia_format_float(float value) {
    return format_shortest((double)value, true);
}

void glia_vformat(char *out, size_t size, const char *format, va_list arguments) {
    void *callers = glia_plain_numbers_begin();
    (void)vsnprintf(out, size, format, arguments);
    glia_plain_numbers_end(callers);
}

void glia_format(char *out, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    glia_vformat(out, size, format, arguments);
    va_end(arguments);
}
