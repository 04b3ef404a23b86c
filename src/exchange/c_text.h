/* Writing C: numbers that are exact, and users' text that stays text. */
#ifndef GLIA_EXCHANGE_C_TEXT_H
#define GLIA_EXCHANGE_C_TEXT_H

#include "base/dictionary.h"
#include "base/number.h"
#include "model/bytes.h"

/* Writes text with each '@' as the prefix, and each '$' as the prefix in capitals. */
void glia_c_fill_in(glia_writer *out, const char *text, const char *prefix);

/* A string literal in ASCII, which is safe in a comment too. */
void glia_c_quote(glia_writer *out, const char *text);

glia_number_text glia_c_float(float value);

/* The letters and digits of some text, with one underscore for each run of other signs. */
typedef struct glia_c_word {
    char text[41];
} glia_c_word;

glia_c_word glia_c_word_of(glia_span text, bool in_capitals);

/* Adds a name that is not yet in `taken`, by a number at its end if need be, and returns it. */
const char *glia_c_new_name(glia_writer *out, glia_dictionary *taken, const char *format, ...)
    GLIA_PRINTF(3, 4);

#endif
