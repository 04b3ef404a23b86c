#include "data/missing.h"

#include "base/number.h"

static const char *const usual[] = {"NA",   "na",   "N/A",  "n/a", "NaN",  "nan", "NAN",
                                    "-nan", "NULL", "null", "?",   "#N/A", "<NA>"};

/* Such as #DIV/0! and #NAME?, in any language. */
static bool is_spreadsheet_error(glia_span text) {
    return text.length > 2 && text.length < 16 && text.start[0] == '#' &&
           !(text.start[1] >= 'a' && text.start[1] <= 'z') &&
           (text.start[text.length - 1] == '!' || text.start[text.length - 1] == '?' ||
            glia_span_is(text, "#NV") || glia_span_is(text, "#N/D"));
}

bool glia_is_usually_missing(glia_span text) {
    for (size_t i = 0; text.length <= 4 && i < GLIA_COUNT(usual); i++)
        if (glia_span_is(text, usual[i]))
            return true;
    return text.length == 0 || is_spreadsheet_error(text);
}

bool glia_has_usually_missing(const glia_dictionary *categories) {
    for (size_t i = 0; i < GLIA_COUNT(usual); i++)
        if (glia_dictionary_find(categories, glia_span_of(usual[i])) != SIZE_MAX)
            return true;
    return false;
}

bool glia_lists_word(const char *list, glia_span word) {
    glia_span rest = glia_span_of(list);
    for (glia_span item; glia_span_next(&rest, ',', &item);)
        if (glia_span_equals(item, word))
            return true;
    return false;
}

bool glia_lists_number(const char *list, double value, bool is_float) {
    glia_span rest = glia_span_of(list);
    double listed;
    for (glia_span item; glia_span_next(&rest, ',', &item);)
        if (glia_parse_number(item, &listed) &&
            (is_float ? (double)(float)listed : listed) == value)
            return true;
    return false;
}
