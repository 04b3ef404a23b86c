#include "readers/arff_tokens.h"

#include <string.h>

static bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

static bool separates(char c) {
    return c == ' ' || c == '\t' || c == ',';
}

/* As in Java's StreamTokenizer. An octal code is a character of Latin-1, and one of 0 is dropped.
 */
static char *unescape(char **from, char *to) {
    static const char letters[] = "abfnrtv";
    static const char meanings[] = "\a\b\f\n\r\t\v";
    const char *letter = strchr(letters, **from);
    unsigned code = 0;
    size_t digits = 0;
    for (; digits < 3 && code < 32 && **from >= '0' && **from <= '7'; digits++)
        code = code * 8 + (unsigned)(*(*from)++ - '0');
    if (digits == 0) {
        *to++ = (char)(letter ? meanings[letter - letters] : **from);
        ++*from;
    }
    if (code >= 0x80)
        *to++ = (char)(0xc0 | code >> 6);
    if (code > 0)
        *to++ = (char)(code >= 0x80 ? 0x80 | (code & 0x3f) : code);
    return to;
}

static glia_arff_token read_quoted(glia_arff_cursor *cursor) {
    const char quote = *cursor->at++;
    char *start = cursor->at;
    char *to = start;
    while (*cursor->at != quote && !ends_line(*cursor->at)) {
        const char c = *cursor->at++;
        if (c == '\\' && !ends_line(*cursor->at))
            to = unescape(&cursor->at, to);
        else
            *to++ = c;
    }
    const bool is_closed = *cursor->at == quote;
    cursor->at += is_closed;
    return (glia_arff_token){is_closed ? GLIA_ARFF_QUOTED : GLIA_ARFF_UNCLOSED,
                             {start, (size_t)(to - start)}};
}

glia_arff_token glia_arff_next(glia_arff_cursor *cursor) {
    while (separates(*cursor->at))
        cursor->at++;
    const char *start = cursor->at;
    if (ends_line(*start) || *start == '%')
        return (glia_arff_token){GLIA_ARFF_END, {start, 0}};
    if (*start == '\'' || *start == '"')
        return read_quoted(cursor);
    if (*start == '{' || *start == '}')
        return (glia_arff_token){*cursor->at++ == '{' ? GLIA_ARFF_OPEN : GLIA_ARFF_CLOSE,
                                 {start, 1}};
    cursor->at += strcspn(start, " \t,\r\n%{}");
    return (glia_arff_token){GLIA_ARFF_BARE, {start, (size_t)(cursor->at - start)}};
}

bool glia_arff_next_line(glia_arff_cursor *cursor) {
    while (!ends_line(*cursor->at))
        cursor->at++;
    cursor->at += cursor->at[0] == '\r' && cursor->at[1] == '\n';
    if (cursor->at >= cursor->end)
        return false;
    cursor->at++;
    cursor->line++;
    return true;
}
