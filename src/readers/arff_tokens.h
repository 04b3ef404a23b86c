/* Cutting ARFF into tokens, as Weka does: commas and spaces separate, and % starts a comment. */
#ifndef GLIA_READERS_ARFF_TOKENS_H
#define GLIA_READERS_ARFF_TOKENS_H

#include "base/memory.h"
#include "base/text.h"

typedef enum glia_arff_kind {
    GLIA_ARFF_END, /* Of a line, which is not passed. */
    GLIA_ARFF_BARE,
    GLIA_ARFF_QUOTED,
    GLIA_ARFF_OPEN,
    GLIA_ARFF_CLOSE,
    GLIA_ARFF_UNCLOSED /* A quote that its line does not close. */
} glia_arff_kind;

typedef struct glia_arff_token {
    glia_arff_kind kind;
    glia_span text;
} glia_arff_token;

/* The byte at `end` must be a line feed. Escapes are undone in place. */
typedef struct glia_arff_cursor {
    char *at, *end;
    size_t line;
} glia_arff_cursor;

glia_arff_token glia_arff_next(glia_arff_cursor *cursor);

/* Drops the rest of the line. False at the end of the text. */
bool glia_arff_next_line(glia_arff_cursor *cursor);

#endif
