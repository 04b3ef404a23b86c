#include "exchange/words.h"

#include "base/number.h"

#include <string.h>

static const char gaps[] = " \t\r():";

bool glia_words_fail(glia_words *words, const char *format, ...) {
    char cause[sizeof words->error->message];
    size_t line = 1;
    va_list arguments;
    if (words->failed)
        return false;
    va_start(arguments, format);
    glia_vformat(cause, sizeof cause, format, arguments);
    va_end(arguments);
    for (const char *at = words->text; at < words->at; at++)
        line += *at == '\n';
    words->failed = true;
    return GLIA_FAIL(words->error, GLIA_ERROR_FORMAT, "line %zu: %s", line, cause);
}

bool glia_words_find(glia_words *words, const char *key) {
    const char *found = strstr(words->text, key);
    while (found && found > words->text && found[-1] != '\n')
        found = strstr(found + 1, key);
    words->at = found ? found + strlen(key) : words->at;
    return found != NULL;
}

bool glia_words_seek(glia_words *words, const char *key) {
    words->failed = words->failed ||
                    !(glia_words_find(words, key) ||
                      GLIA_FAIL(words->error, GLIA_ERROR_FORMAT,
                                "it is cut off or damaged, as no line starts with \"%s\"", key));
    return !words->failed;
}

glia_span glia_words_next(glia_words *words) {
    const char *start = words->at + strspn(words->at, gaps);
    words->at = start + strcspn(start, " \t\r():\n");
    return (glia_span){start, (size_t)(words->at - start)};
}

bool glia_words_end_line(glia_words *words) {
    words->at += strspn(words->at, gaps);
    const bool ends = *words->at == '\n' || !*words->at;
    words->at += *words->at == '\n';
    return ends;
}

double glia_words_number(glia_words *words) {
    char text[400];
    double value = 0;
    glia_span word = glia_words_next(words);
    word.length -= word.length > 0 && word.start[word.length - 1] == ',';
    for (size_t i = 0; i < word.length && i < sizeof text; i++)
        text[i] = (char)(word.start[i] == ',' ? '.' : word.start[i]);
    if (word.length == 0)
        glia_words_fail(words, "it ends too soon; the file may be cut off");
    else if (word.length > sizeof text ||
             !glia_parse_number((glia_span){text, word.length}, &value) || !isfinite((float)value))
        glia_words_fail(words, "\"%.*s\" is not a finite number", GLIA_QUOTE(word));
    return words->failed ? 0 : value;
}

size_t glia_words_count(glia_words *words, size_t most) {
    const double value = glia_words_number(words);
    if (value < 0 || value > (double)most || value != floor(value))
        glia_words_fail(words, "%g is not a whole number from 0 to %zu", value, most);
    return words->failed ? 0 : (size_t)value;
}
