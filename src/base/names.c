#include "base/names.h"

#include <stdint.h>
#include <string.h>
#ifdef GLIA_UTF8PROC
#include <utf8proc.h>
#endif

static bool is_spacing(int32_t c) {
    return c == ' ' || c == '_' || (c >= '\t' && c <= '\r');
}

static bool is_ascii(char c) {
    return (unsigned char)c < 0x80;
}

#ifdef GLIA_UTF8PROC

enum { MOST_POINTS = 256 };

/* Returns the length, or a negative number for a name that is too long. */
static ptrdiff_t fold(glia_span name, utf8proc_int32_t points[MOST_POINTS]) {
    const ptrdiff_t length = utf8proc_decompose(
        (const utf8proc_uint8_t *)name.start, (ptrdiff_t)name.length, points, MOST_POINTS,
        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
    ptrdiff_t kept = 0;
    if (length < 0 || length > MOST_POINTS)
        return -1;
    for (ptrdiff_t i = 0; i < length; i++)
        if (!is_spacing(points[i]))
            points[kept++] = points[i];
    return kept;
}

static bool agree_in_unicode(glia_span a, glia_span b) {
    utf8proc_int32_t points[2][MOST_POINTS];
    const ptrdiff_t length = fold(a, points[0]);
    return length >= 0 && fold(b, points[1]) == length &&
           memcmp(points[0], points[1], (size_t)length * sizeof **points) == 0;
}

const char *glia_unicode_advice(const char *name) {
    (void)name;
    return "";
}

#else

static bool agree_in_unicode(glia_span a, glia_span b) {
    (void)a;
    (void)b;
    return false;
}

const char *glia_unicode_advice(const char *name) {
    while (*name && is_ascii(*name))
        name++;
    return *name ? "; to match accents in any case and form, build glia with libutf8proc-dev" : "";
}

#endif

/* Most pairs differ early and in ASCII, which needs no tables. */
bool glia_names_agree(glia_span a, glia_span b) {
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.length && is_spacing(a.start[i]))
            i++;
        while (j < b.length && is_spacing(b.start[j]))
            j++;
        if (i == a.length && j == b.length)
            return true;
        if (i < a.length && j < b.length && glia_lower(a.start[i]) == glia_lower(b.start[j]))
            continue;
        return ((i < a.length && !is_ascii(a.start[i])) ||
                (j < b.length && !is_ascii(b.start[j]))) &&
               agree_in_unicode(a, b);
    }
}
