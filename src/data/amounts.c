#include "data/amounts.h"

#include "base/memory.h"
#include "base/number.h"

#include <string.h>

enum { LONGEST = 60 };

static const char *const units[] = {"%",  "$",   "£",   "€",   "¥",   "₹", "Kč",
                                    "zł", "CHF", "EUR", "USD", "GBP", NULL};
static const char *const spaces[] = {" ", "\u00a0", "\u202f", NULL};
static const char *const minuses[] = {"-", "−", NULL};
static const char *const group_marks[] = {".", ",", "'", "’", " ", "\u00a0", "\u202f", NULL};

/* Takes one of the pieces off an end of the text, and returns its number from 1; or 0. */
static size_t take(glia_span *text, const char *const *pieces, bool at_end) {
    for (size_t i = 0; pieces[i]; i++) {
        const size_t length = strlen(pieces[i]);
        if (length > text->length ||
            memcmp(text->start + (at_end ? text->length - length : 0), pieces[i], length) != 0)
            continue;
        *text = (glia_span){text->start + (at_end ? 0 : length), text->length - length};
        return i + 1;
    }
    return 0;
}

static size_t take_digits(glia_span *text, char **out) {
    size_t count = 0;
    for (; count < text->length && glia_is_digit(text->start[count]); count++)
        *(*out)++ = text->start[count];
    *text = (glia_span){text->start + count, text->length - count};
    return count;
}

/* Groups have three digits, or in India two but for the last, and the first has no leading zero. */
static bool take_whole_part(glia_span *text, char decimal, char **out) {
    const bool may_group = text->length > 0 && text->start[0] != '0';
    size_t digits = take_digits(text, out);
    size_t mark = 0;
    while (text->length > 0 && text->start[0] != decimal && glia_lower(text->start[0]) != 'e') {
        const size_t next = take(text, group_marks, false);
        if (!may_group || next == 0 || digits == 0 || digits > 3 ||
            (mark && (next != mark || digits == 1)))
            return false;
        mark = next;
        digits = take_digits(text, out);
    }
    return mark == 0 || digits == 3;
}

/* The digits are spelt out plainly, so that the result is that of the plain number. */
static double read_with(glia_span text, char decimal, bool is_percent) {
    char plain[LONGEST + 8];
    char *out = plain;
    double value;
    if (!take_whole_part(&text, decimal, &out))
        return NAN;
    if (text.length > 0 && text.start[0] == decimal) {
        text = (glia_span){text.start + 1, text.length - 1};
        *out++ = '.';
        if (take_digits(&text, &out) == 0)
            return NAN;
    }
    if (text.length > 0 && glia_lower(text.start[0]) != 'e')
        return NAN;
    memcpy(out, text.start, text.length);
    memcpy(out + text.length, is_percent ? "e-2" : "\0\0\0", 4);
    return glia_parse_number(glia_span_of(plain), &value) && isfinite(value) ? value : (double)NAN;
}

static bool take_sign(glia_span *text) {
    return !take(text, (const char *const[]){"+", NULL}, false) && take(text, minuses, false);
}

bool glia_read_amount(glia_span text, glia_amount *amount) {
    const bool is_bracketed =
        text.length > 2 && text.start[0] == '(' && text.start[text.length - 1] == ')';
    if (text.length > LONGEST)
        return false;
    if (is_bracketed)
        text = (glia_span){text.start + 1, text.length - 2};
    bool is_negative = is_bracketed || take_sign(&text);
    amount->unit = 0;
    for (int at_end = 0; at_end < 2 && amount->unit == 0 && text.length > 0; at_end++) {
        if (!glia_is_digit(text.start[at_end ? text.length - 1 : 0]))
            amount->unit = take(&text, units, at_end);
        while (amount->unit && take(&text, spaces, at_end))
            continue;
    }
    /* Accounts write zero as "$-", and some put the minus last. */
    if (amount->unit && glia_span_is(text, "-"))
        text = glia_span_of("0");
    is_negative = is_negative || (amount->unit && take_sign(&text)) ||
                  (text.length > 3 && take(&text, minuses, true));
    for (size_t i = 0; i < 2; i++)
        amount->readings[i] =
            (is_negative ? -1 : 1) * read_with(text, ".,"[i], amount -> unit == GLIA_PERCENT);
    return !isnan(amount->readings[0]) || !isnan(amount->readings[1]);
}
