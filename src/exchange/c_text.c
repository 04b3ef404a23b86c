#include "exchange/c_text.h"

void glia_c_fill_in(glia_writer *out, const char *text, const char *prefix) {
    for (size_t plain; *text; text += plain + (text[plain] != '\0')) {
        plain = strcspn(text, "@$");
        glia_put_bytes(out, text, plain);
        if (text[plain])
            glia_put_format(out, "%s",
                            text[plain] == '@' ? prefix
                                               : glia_c_word_of(glia_span_of(prefix), true).text);
    }
}

/* Two question marks could start a trigraph, and a star beside a slash a comment's start or end. */
void glia_c_quote(glia_writer *out, const char *text) {
    glia_put_bytes(out, "\"", 1);
    for (const char *at = text; *at; at++) {
        const unsigned char c = (unsigned char)*at;
        const bool touches_slash = at[1] == '/' || (at > text && at[-1] == '/');
        if (c < ' ' || c > '~' || (c == '*' && touches_slash))
            glia_put_format(out, "\\%03o", c);
        else
            glia_put_format(out, "%s%c", strchr("\"\\?", c) ? "\\" : "", c);
    }
    glia_put_bytes(out, "\"", 1);
}

/* Nine digits tell any two floats apart. */
glia_number_text glia_c_float(float value) {
    const glia_number_text digits = glia_format_digits(fabs((double)value), 9);
    glia_number_text spelt;
    glia_format(spelt.text, sizeof spelt.text, "%s%.20s%sf", signbit(value) ? "-" : "", digits.text,
                strpbrk(digits.text, ".e") ? "" : ".0");
    return spelt;
}

glia_c_word glia_c_word_of(glia_span text, bool in_capitals) {
    glia_c_word word = {""};
    size_t length = 0;
    bool has_gap = false;
    for (size_t i = 0; i < text.length && length + 2 < sizeof word.text; i++) {
        const char small = glia_lower(text.start[i]);
        const bool is_letter = small >= 'a' && small <= 'z';
        const bool is_kept = is_letter || glia_is_digit(small);
        if (is_kept && has_gap && length > 0)
            word.text[length++] = '_';
        if (is_kept)
            word.text[length++] =
                (char)(is_letter && in_capitals ? small - 'a' + 'A' : text.start[i]);
        has_gap = !is_kept;
    }
    return word;
}

const char *glia_c_new_name(glia_writer *out, glia_dictionary *taken, const char *format, ...) {
    char name[200];
    size_t index = 0;
    va_list arguments;
    va_start(arguments, format);
    glia_vformat(name, sizeof name - 24, format, arguments);
    va_end(arguments);
    char *end = name + strlen(name);
    const bool lacks_word = end[-1] == '_';
    for (size_t number = taken->count;
         (lacks_word && !*end) || glia_dictionary_find(taken, glia_span_of(name)) != SIZE_MAX;
         number++)
        glia_format(end, 24, "%s%zu", lacks_word ? "" : "_", number);
    out->failed =
        out->failed || !glia_dictionary_add(taken, glia_span_of(name), &index, out->error);
    return out->failed ? "" : glia_dictionary_words(taken)[index];
}
