#include "base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

glia_span glia_span_of(const char *text) {
    return (glia_span){text, text ? strlen(text) : 0};
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

glia_span glia_span_trim(glia_span text) {
    while (text.length > 0 && is_blank(text.start[0]))
        text = (glia_span){text.start + 1, text.length - 1};
    while (text.length > 0 && is_blank(text.start[text.length - 1]))
        text.length--;
    return text;
}

bool glia_span_equals(glia_span a, glia_span b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.start, b.start, a.length) == 0);
}

bool glia_span_is(glia_span text, const char *word) {
    return glia_span_equals(text, glia_span_of(word));
}

static bool same_in_any_case(glia_span a, glia_span b) {
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (glia_lower(a.start[i]) != glia_lower(b.start[i]))
            return false;
    return true;
}

bool glia_span_is_any_case(glia_span text, const char *word) {
    return same_in_any_case(text, glia_span_of(word));
}

bool glia_span_next(glia_span *list, char separator, glia_span *item) {
    if (!list->start)
        return false;
    const char *end = memchr(list->start, separator, list->length);
    const size_t length = end ? (size_t)(end - list->start) : list->length;
    *item = glia_span_trim((glia_span){list->start, length});
    *list = end ? (glia_span){end + 1, list->length - length - 1} : (glia_span){NULL, 0};
    return true;
}

size_t glia_choice_index(const char *choices, glia_span word) {
    glia_span list = glia_span_of(choices);
    glia_span choice;
    for (size_t index = 0; glia_span_next(&list, '|', &choice); index++)
        if (same_in_any_case(choice, word))
            return index;
    return SIZE_MAX;
}

glia_span glia_choice_at(const char *choices, size_t index) {
    glia_span list = glia_span_of(choices);
    glia_span choice;
    for (size_t at = 0; glia_span_next(&list, '|', &choice); at++)
        if (at == index)
            return choice;
    return (glia_span){NULL, 0};
}

/* The length of the character at `bytes` by RFC 3629, section 4; 0 if there is none. */
static size_t character_length(const unsigned char *bytes, size_t available) {
    const unsigned lead = bytes[0];
    if (lead < 0x80)
        return lead != 0;
    const size_t length = 2U + (lead >= 0xe0) + (lead >= 0xf0);
    if (lead < 0xc2 || lead > 0xf4 || length > available)
        return 0;
    const unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    const unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return bytes[1] >= low && bytes[1] <= high ? length : 0;
}

/* Whether eight bytes all lie from 1 to 127. */
static bool is_plain_ascii(const unsigned char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return ((word | (word - 0x0101010101010101U)) & 0x8080808080808080U) == 0;
}

size_t glia_utf8_length(glia_span text) {
    const unsigned char *bytes = (const unsigned char *)text.start;
    size_t at = 0;
    while (at < text.length) {
        const size_t left = text.length - at;
        const size_t length =
            left >= 8 && is_plain_ascii(bytes + at) ? 8 : character_length(bytes + at, left);
        if (length == 0)
            break;
        at += length;
    }
    return at;
}

bool glia_is_control(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] < 0x20 || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
}

void glia_make_printable(char *out, size_t size, const char *text) {
    enum { LONGEST_PIECE = 4 };
    const char *end = text + strlen(text);
    size_t used = 0;
    while (text < end && used + LONGEST_PIECE < size) {
        const size_t length = character_length((const unsigned char *)text, (size_t)(end - text));
        if (length == 0 || glia_is_control(text)) {
            used += (size_t)snprintf(out + used, size - used, "\\x%02x", (unsigned char)*text++);
        } else {
            memcpy(out + used, text, length);
            used += length;
            text += length;
        }
    }
    out[used] = '\0';
}
