/* NumPy's .npy, versions 1 to 3. The header is a Python literal with its keys in any order:
 * {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), } */
#include "readers/raw_array.h"

#include "base/bounds.h"
#include "base/number.h"

#include <string.h>

enum { LONGEST_HEADER = 1 << 16 };

typedef struct cursor {
    const char *at, *end;
} cursor;

static bool take(cursor *text, const char *token) {
    while (text->at < text->end && (*text->at == ' ' || *text->at == '\n'))
        text->at++;
    const size_t length = strlen(token);
    if ((size_t)(text->end - text->at) < length || memcmp(text->at, token, length) != 0)
        return false;
    text->at += length;
    return true;
}

static bool take_string(cursor *text, glia_span *string) {
    if (!take(text, "'") && !take(text, "\""))
        return false;
    const char *close = memchr(text->at, text->at[-1], (size_t)(text->end - text->at));
    if (!close)
        return false;
    *string = (glia_span){text->at, (size_t)(close - text->at)};
    text->at = close + 1;
    return true;
}

static bool take_shape(cursor *text, glia_raw_array *array) {
    if (!take(text, "("))
        return false;
    for (array->rank = 0; !take(text, ")"); array->rank++) {
        glia_span digits = {text->at, 0};
        uint64_t size;
        for (; text->at < text->end && glia_is_digit(*text->at); text->at++)
            digits.length++;
        if (array->rank == GLIA_MOST_AXES || !glia_parse_count(digits, &size))
            return false;
        array->sizes[array->rank] = size > SIZE_MAX - 1 ? SIZE_MAX : (size_t)size;
        (void)take(text, "L"); /* Python 2's long integers. */
        (void)take(text, ",");
    }
    return true;
}

static bool take_order(cursor *text, glia_raw_array *array) {
    array->column_major = take(text, "True");
    return array->column_major || take(text, "False");
}

static bool parse_header(cursor text, glia_raw_array *array, glia_span *type) {
    bool has_shape = false;
    bool has_order = false;
    if (!take(&text, "{"))
        return false;
    for (glia_span key; !take(&text, "}"); (void)take(&text, ",")) {
        if (!take_string(&text, &key) || !take(&text, ":"))
            return false;
        if (glia_span_is(key, "shape") && take_shape(&text, array))
            has_shape = true;
        else if (glia_span_is(key, "fortran_order") && take_order(&text, array))
            has_order = true;
        else if (!glia_span_is(key, "descr") || !take_string(&text, type))
            return false;
    }
    return has_shape && has_order && type->start;
}

/* A type is a byte order, a kind and a size: "<f8", "|u1". That of "<U2" counts characters. */
static bool parse_type(glia_span type, glia_raw_array *array) {
    uint64_t size;
    if (type.length < 3 || (type.start[0] != '<' && type.start[0] != '>' && type.start[0] != '|') ||
        !glia_parse_count((glia_span){type.start + 2, type.length - 2}, &size) || size == 0 ||
        size > GLIA_MAX_CELL_BYTES)
        return false;
    const bool machine_size = size == 1 || size == 2 || size == 4 || size == 8;
    array->big_endian = type.start[0] == '>';
    array->item_size = (size_t)size;
    switch (type.start[1]) {
    case 'b':
    case 'u':
        array->kind = GLIA_ITEM_UNSIGNED;
        return machine_size;
    case 'i':
        array->kind = GLIA_ITEM_SIGNED;
        return machine_size;
    case 'f':
        array->kind = GLIA_ITEM_FLOAT;
        return machine_size && size > 1;
    case 'S':
        array->kind = GLIA_ITEM_BYTES;
        return true;
    case 'U':
        array->kind = GLIA_ITEM_UNICODE;
        array->item_size *= 4;
        return true;
    default:
        return false;
    }
}

bool glia_is_npy(const glia_source *source) {
    return glia_source_starts_with(source, "\x93NUMPY", 6);
}

static bool read_header_text(glia_source *source, cursor *text, glia_error *error) {
    if (!glia_read_header(source, 12, error))
        return false;
    const int version = (unsigned char)source->content.bytes[6];
    if (version < 1 || version > 3)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s is NPY version %d; glia reads 1 to 3",
                         source->name, version);
    const size_t start = version == 1 ? 10 : 12;
    const size_t length = (size_t)glia_load_bits(source->content.bytes + 8, start - 8, false);
    if (length > LONGEST_HEADER)
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT, "%s: the NPY header is over %d bytes long",
                         source->name, LONGEST_HEADER);
    if (!glia_read_header(source, start + length, error))
        return false;
    *text = (cursor){source->content.bytes + start, source->content.bytes + start + length};
    return true;
}

bool glia_read_npy(glia_reading *reading, glia_error *error) {
    glia_source *source = &reading->source;
    cursor text;
    glia_span type = {NULL, 0};
    if (!read_header_text(source, &text, error))
        return false;
    glia_raw_array array = {.offset = (size_t)(text.end - source->content.bytes)};
    if (!parse_header(text, &array, &type))
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                         "%s: the NPY header is damaged or describes records; save a plain array",
                         source->name);
    if (!parse_type(type, &array))
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                         "%s: glia does not read the NPY type \"%.*s\"; convert the array with "
                         "astype(float) or astype(str)",
                         source->name, GLIA_QUOTE(type));
    return glia_read_raw_array(reading, &array, error);
}
