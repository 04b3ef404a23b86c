/* Weka's ARFF, with dense and sparse rows and their weights, but for relational attributes. */
#include "readers/readers.h"

#include "base/bounds.h"
#include "base/number.h"
#include "data/dates.h"
#include "data/missing.h"
#include "readers/arff_tokens.h"

#include <string.h>

typedef enum attribute_type { NUMERIC, NOMINAL, STRING, DATE } attribute_type;

typedef struct attribute {
    attribute_type type;
    const char *pattern;
} attribute;

typedef struct parser {
    glia_reading *reading;
    glia_arff_cursor cursor;
    glia_buffer attributes, headings, cells, weights;
    size_t width, rows;
    bool has_weights;
} parser;

#define FAIL_AT(at, format, ...)                                                                   \
    GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s: line %zu: " format, (at)->reading->source.name,       \
              (at)->cursor.line, __VA_ARGS__)

/* The first line that is no comment tells. */
bool glia_is_arff(const glia_source *source) {
    const char *at = source->content.size ? source->content.bytes : "";
    const char *end = at + source->content.size;
    at += glia_source_starts_with(source, "\xef\xbb\xbf", 3) ? 3 : 0;
    for (bool is_comment = false; at < end && (is_comment || (*at && strchr(" \t\r\n%", *at)));
         at++)
        is_comment = *at == '%' || (is_comment && *at != '\n' && *at != '\r');
    return end - at > 9 && glia_span_is_any_case((glia_span){at, 9}, "@relation");
}

static glia_heading *heading_at(const parser *at, size_t column) {
    return (glia_heading *)(void *)at->headings.bytes + column;
}

static const attribute *attribute_at(const parser *at, size_t column) {
    return (const attribute *)(const void *)at->attributes.bytes + column;
}

static bool is_value(glia_arff_token token) {
    return token.kind == GLIA_ARFF_BARE || token.kind == GLIA_ARFF_QUOTED;
}

static bool read_labels(parser *at, glia_heading *heading, glia_error *error) {
    glia_arff_token token;
    for (size_t count = 0, index; is_value(token = glia_arff_next(&at->cursor)); count++) {
        if (!glia_dictionary_add(&heading->words, token.text, &index, error))
            return false;
        if (index < count)
            return FAIL_AT(at, "attribute \"%.60s\" has the label \"%.*s\" twice", heading->name,
                           GLIA_QUOTE(token.text));
    }
    return token.kind == GLIA_ARFF_CLOSE ||
           FAIL_AT(at, "the labels of \"%.60s\" do not end in }", heading->name);
}

static bool read_type(parser *at, glia_heading *heading, attribute *own, glia_error *error) {
    const glia_arff_token token = glia_arff_next(&at->cursor);
    const glia_span name = {token.text.start,
                            glia_min(token.text.length, strcspn(token.text.start, "[(\r\n"))};
    const size_t type = glia_choice_index("numeric|{|string|date|real|integer", name);
    if (type == SIZE_MAX)
        return FAIL_AT(at,
                       "attribute \"%.60s\" has the type \"%.*s\", but glia reads numeric, "
                       "{labels}, string and date",
                       heading->name, GLIA_QUOTE(token.text));
    own->type = type > DATE ? NUMERIC : (attribute_type)type;
    heading->is_date = own->type == DATE;
    if (own->type != DATE)
        return own->type != NOMINAL || read_labels(at, heading, error);
    const glia_arff_token pattern = glia_arff_next(&at->cursor);
    own->pattern = is_value(pattern) ? glia_copy_text(&at->reading->scratch, pattern.text.start,
                                                      pattern.text.length, error)
                                     : "yyyy-MM-dd'T'HH:mm:ss";
    return own->pattern != NULL;
}

static bool read_attribute(parser *at, glia_error *error) {
    glia_arena *arena = &at->reading->data->arena;
    const glia_arff_token name = glia_arff_next(&at->cursor);
    attribute own = {NUMERIC, NULL};
    if (!is_value(name) || name.text.length == 0)
        return FAIL_AT(at, "attribute %zu has no name", at->width + 1);
    glia_heading heading = {.name = glia_copy_text(arena, name.text.start, name.text.length, error),
                            .words = glia_dictionary_in(arena)};
    return heading.name && glia_data_check_size(at->reading->source.name, 0, ++at->width, error) &&
           read_type(at, &heading, &own, error) &&
           glia_buffer_append(&at->attributes, &own, sizeof own, error) &&
           glia_buffer_append(&at->headings, &heading, sizeof heading, error);
}

static bool read_header(parser *at, glia_error *error) {
    do {
        const glia_arff_token token = glia_arff_next(&at->cursor);
        const size_t keyword = glia_choice_index("@relation|@attribute|@data", token.text);
        if (token.kind != GLIA_ARFF_END && keyword == SIZE_MAX)
            return FAIL_AT(at, "\"%.*s\" stands where @attribute or @data should",
                           GLIA_QUOTE(token.text));
        if (keyword == 1 && !read_attribute(at, error))
            return false;
        if (keyword == 2)
            return glia_data_check_size(at->reading->source.name, 0, at->width, error);
    } while (glia_arff_next_line(&at->cursor));
    return GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s has no @data line", at->reading->source.name);
}

static bool read_value(const parser *at, glia_arff_token token, size_t column, double *cell,
                       glia_error *error) {
    static const char *const demands[] = {"a finite number", "one of its declared labels", "",
                                          "a date in its pattern"};
    const attribute *own = attribute_at(at, column);
    const char *missing = at->reading->data->missing;
    glia_heading *heading = heading_at(at, column);
    bool ok = false;
    *cell = NAN;
    if (!is_value(token))
        return FAIL_AT(at, "%s, before the value of \"%.60s\"",
                       token.kind == GLIA_ARFF_UNCLOSED ? "a quote is never closed"
                                                        : "the row ends",
                       heading->name);
    if ((token.kind == GLIA_ARFF_BARE && glia_span_is(token.text, "?")) ||
        glia_lists_word(missing, token.text) ||
        (own->type == NUMERIC && glia_span_is_any_case(token.text, "nan")))
        return true;
    if (own->type == STRING)
        return glia_heading_add_word(heading, token.text, cell, error);
    if (own->type == NOMINAL) {
        const size_t index = glia_dictionary_find(&heading->words, token.text);
        *cell = (double)index;
        ok = index != SIZE_MAX;
    } else if (own->type == DATE) {
        ok = glia_read_patterned_date(token.text, own->pattern, cell);
    } else if (glia_parse_number(token.text, cell)) {
        ok = isfinite(*cell);
        *cell = missing && glia_lists_number(missing, *cell, false) ? (double)NAN : *cell;
    }
    return ok || FAIL_AT(at, "attribute \"%.60s\": \"%.*s\" is not %s", heading->name,
                         GLIA_QUOTE(token.text), demands[own->type]);
}

/* What is left out is 0, and so a nominal's first label. A string has no such value. */
static bool read_sparse_row(parser *at, double *cells, glia_error *error) {
    glia_arff_token token;
    for (size_t j = 0; j < at->width; j++)
        cells[j] = attribute_at(at, j)->type == STRING || (attribute_at(at, j)->type == NOMINAL &&
                                                           heading_at(at, j)->words.count == 0)
                       ? NAN
                       : 0;
    for (uint64_t least = 0, index = 0;
         (token = glia_arff_next(&at->cursor)).kind != GLIA_ARFF_CLOSE; least = index + 1) {
        if (!glia_parse_count(token.text, &index) || index < least || index >= at->width)
            return FAIL_AT(at, "\"%.*s\" is not a rising index below %zu, nor the closing }",
                           GLIA_QUOTE(token.text), at->width);
        if (!read_value(at, glia_arff_next(&at->cursor), (size_t)index, &cells[index], error))
            return false;
    }
    return true;
}

static bool read_weight(parser *at, glia_error *error) {
    glia_arff_token token = glia_arff_next(&at->cursor);
    double weight = 1;
    if (token.kind == GLIA_ARFF_OPEN) {
        token = glia_arff_next(&at->cursor);
        if (!glia_parse_number(token.text, &weight) || !(weight >= 0 && isfinite(weight)) ||
            glia_arff_next(&at->cursor).kind != GLIA_ARFF_CLOSE)
            return FAIL_AT(at, "the weight \"%.*s\" is not one number, 0 or more",
                           GLIA_QUOTE(token.text));
        token = glia_arff_next(&at->cursor);
    }
    at->has_weights |= weight != 1;
    if (token.kind != GLIA_ARFF_END)
        return FAIL_AT(at,
                       "\"%.*s\" comes after the values of all %zu attributes; put quotes round a "
                       "value with a space",
                       GLIA_QUOTE(token.text), at->width);
    return glia_buffer_append(&at->weights, &weight, sizeof weight, error);
}

static bool read_row(parser *at, glia_error *error) {
    const glia_arff_token first = glia_arff_next(&at->cursor);
    const size_t size = at->width * sizeof(double);
    if (first.kind == GLIA_ARFF_END)
        return true;
    if (at->cells.size / GLIA_MAX_FILLED_IN > at->reading->source.content.size + (1 << 20))
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT,
                         "%s is too sparse to be held in full; save it in LIBSVM's format",
                         at->reading->source.name);
    if (!glia_buffer_reserve(&at->cells, size, error))
        return false;
    double *cells = (double *)(void *)(at->cells.bytes + at->cells.size);
    at->cells.size += size;
    at->rows++;
    for (size_t j = 0; first.kind != GLIA_ARFF_OPEN && j < at->width; j++)
        if (!read_value(at, j ? glia_arff_next(&at->cursor) : first, j, &cells[j], error))
            return false;
    return (first.kind != GLIA_ARFF_OPEN || read_sparse_row(at, cells, error)) &&
           read_weight(at, error);
}

bool glia_read_arff(glia_reading *reading, glia_error *error) {
    glia_data *data = reading->data;
    const glia_buffer kept = {.arena = &data->arena};
    parser at = {reading, {0}, {.arena = &reading->scratch}, kept, kept, kept, 0, 0, false};
    glia_span text;
    if (!glia_load_text(reading, &text, error) || !glia_buffer_reserve(&at.cells, 0, error))
        return false;
    char *start = reading->source.content.bytes + (text.start - reading->source.content.bytes);
    at.cursor = (glia_arff_cursor){start, start + text.length, 1};
    bool ok = read_header(&at, error);
    while (ok && glia_arff_next_line(&at.cursor))
        ok = read_row(&at, error);
    glia_buffer_release(&reading->source.content);
    if (at.has_weights && !reading->is_target)
        data->weights = (const double *)(void *)at.weights.bytes;
    return ok && glia_data_add(data,
                               (glia_data_block){.cells = glia_cells_of(at.cells.bytes,
                                                                        GLIA_TYPE_DOUBLE, at.width),
                                                 .headings = heading_at(&at, 0),
                                                 .is_target = reading->is_target},
                               at.rows, error);
}
