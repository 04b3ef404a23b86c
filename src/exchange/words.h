/* Reading the text of a FANN or LIBSVM model, a word at a time. It remembers a failure, after which
 * every number is 0, so callers check once. */
#ifndef GLIA_EXCHANGE_WORDS_H
#define GLIA_EXCHANGE_WORDS_H

#include "base/error.h"
#include "base/text.h"

typedef struct glia_words {
    const char *text, *at; /* The text ends in a zero byte. */
    glia_error *error;
    bool failed;
} glia_words;

/* Fails with the line that it is on, unless it has failed before. Returns false. */
bool glia_words_fail(glia_words *words, const char *format, ...) GLIA_PRINTF(2, 3);

/* Goes to just after `key` at the start of a line; false, but no failure, if there is none. */
bool glia_words_find(glia_words *words, const char *key);

/* The same, where its absence is a failure. */
bool glia_words_seek(glia_words *words, const char *key);

/* Spaces, brackets and colons part them. Empty at the end of the line. */
glia_span glia_words_next(glia_words *words);
bool glia_words_end_line(glia_words *words); /* Whether it is there; it then goes to the next. */

/* A finite number. Both programs write a decimal comma in some locales. */
double glia_words_number(glia_words *words);
size_t glia_words_count(glia_words *words, size_t most);

#endif
