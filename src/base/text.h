/* Pieces of text. Nothing here depends on the locale. */
#ifndef GLIA_BASE_TEXT_H
#define GLIA_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Borrowed text that need not end in a zero byte. */
typedef struct glia_span {
    const char *start;
    size_t length;
} glia_span;

/* The arguments of "%.*s" for a span in a message, cut short so that the remedy still fits. */
#define GLIA_QUOTE(span) (int)((span).length < 60 ? (span).length : 60), (span).start

static inline bool glia_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char glia_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

glia_span glia_span_of(const char *text);
glia_span glia_span_trim(glia_span text); /* Drops spaces and tabs at both ends. */
bool glia_span_equals(glia_span a, glia_span b);
bool glia_span_is(glia_span text, const char *word);
bool glia_span_is_any_case(glia_span text, const char *word); /* ASCII letters only. */

/* Takes the next trimmed item off `list`; false when none is left. "a," holds "a" and "". */
bool glia_span_next(glia_span *list, char separator, glia_span *item);

/* The position of `word` among `choices`, "a|b|c", in any case; SIZE_MAX if it is not there. */
size_t glia_choice_index(const char *choices, glia_span word);
glia_span glia_choice_at(const char *choices, size_t index); /* `start` is NULL past the last. */

/* The length of the longest start of `text` that is UTF-8 without a zero byte. */
size_t glia_utf8_length(glia_span text);

/* Whether the UTF-8 at `text` starts with a character that a terminal could act on. */
bool glia_is_control(const char *text);

/* Copies as much as fits, with control characters and stray bytes spelt as \xNN. */
void glia_make_printable(char *out, size_t size, const char *text);

#endif
