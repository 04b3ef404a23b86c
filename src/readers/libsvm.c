/* LIBSVM's text format: on each line a label and then INDEX:VALUE pairs. Also read are SVMlight's
 * comments and qid, and lists of labels with commas. */
#include "readers/readers.h"

#include "base/bounds.h"
#include "base/number.h"
#include "data/missing.h"

#include <stdlib.h>
#include <string.h>

typedef struct line_scanner {
    const char *at, *end;
    size_t line;
} line_scanner;

static line_scanner scan(const glia_source *source) {
    const char *bytes = source->content.size ? source->content.bytes : "";
    const size_t mark = glia_source_starts_with(source, "\xef\xbb\xbf", 3) ? 3 : 0;
    return (line_scanner){bytes + mark, bytes + source->content.size, 1};
}

static bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

static bool is_space(char c) {
    return c == ' ' || c == '\t';
}

/* Empty at the end of the line, or at its comment. */
static glia_span next_word(line_scanner *text) {
    const char *at = text->at;
    while (at < text->end && is_space(*at))
        at++;
    const char *start = at;
    while (at < text->end && (*at > '#' || !(is_space(*at) || ends_line(*at) || *at == '#')))
        at++;
    text->at = at;
    return (glia_span){start, (size_t)(at - start)};
}

static void next_line(line_scanner *text) {
    while (text->at < text->end && !ends_line(*text->at))
        text->at++;
    text->at += text->end - text->at > 1 && text->at[0] == '\r' && text->at[1] == '\n';
    text->at += text->at < text->end;
    text->line++;
}

/* Cuts a word at its first colon. */
static bool split_pair(glia_span word, glia_span *index, glia_span *value) {
    size_t cut = 0;
    while (cut < word.length && word.start[cut] != ':')
        cut++;
    *index = (glia_span){word.start, cut};
    *value = (glia_span){word.start + glia_min(cut + 1, word.length),
                         word.length - glia_min(cut + 1, word.length)};
    return cut < word.length;
}

/* An index with a leading zero is the hour of a time. */
static bool is_pair(glia_span word) {
    glia_span index;
    glia_span value;
    uint64_t count;
    double number;
    return split_pair(word, &index, &value) &&
           (glia_parse_number(value, &number) ||
            (value.length > 0 && glia_is_usually_missing(value))) &&
           (glia_span_is(index, "qid") ||
            (glia_parse_count(index, &count) && (index.length == 1 || index.start[0] != '0')));
}

static bool is_label(glia_span word) {
    double number;
    bool all = true;
    for (glia_span item; all && glia_span_next(&word, ',', &item);)
        all = glia_parse_number(item, &number) || glia_is_usually_missing(item);
    return all;
}

/* Told by the first line that has more than a label. Without a label, a lone pair may be a time. */
bool glia_is_libsvm(const glia_source *source) {
    enum { MOST_LINES = 1000 };
    for (line_scanner text = scan(source); text.at < text.end && text.line <= MOST_LINES;
         next_line(&text)) {
        const glia_span first = next_word(&text);
        const glia_span second = next_word(&text);
        if (second.length > 0)
            return (is_label(first) || is_pair(first)) && is_pair(second);
        if (first.length > 0 && !is_label(first) && !is_pair(first))
            return false;
    }
    return false;
}

typedef struct parser {
    glia_reading *reading;
    line_scanner text;
    size_t rows, entries, least_index, most_index;
    size_t *starts;
    uint32_t *indices;
    double *values;
    glia_span *labels; /* One for each row; empty if it has none. */
    glia_buffer sorted;
} parser;

#define FAIL_AT(at, code, format, ...)                                                             \
    GLIA_FAIL(error, code, "%s: line %zu: " format, (at)->reading->source.name, (at)->text.line,   \
              __VA_ARGS__)

static bool read_number(const parser *at, glia_span word, double *value) {
    const char *missing = at->reading->data->missing;
    const bool is_number = glia_parse_number(word, value);
    if (is_number ? missing && glia_lists_number(missing, *value, false)
                  : word.length > 0 &&
                        (glia_is_usually_missing(word) || glia_lists_word(missing, word))) {
        *value = NAN;
        return true;
    }
    return is_number && !isinf(*value);
}

static bool read_pair(parser *at, glia_span word, glia_error *error) {
    glia_span index;
    glia_span value;
    uint64_t number = 0;
    const bool has_colon = split_pair(word, &index, &value);
    if (has_colon && glia_span_is(index, "qid"))
        return true;
    if (!has_colon || !glia_parse_count(index, &number))
        return FAIL_AT(at, GLIA_ERROR_FORMAT, "\"%.*s\" is not INDEX:VALUE, as in 3:0.5",
                       GLIA_QUOTE(word));
    if (number >= GLIA_MAX_COLUMNS)
        return FAIL_AT(at, GLIA_ERROR_LIMIT, "the index %.*s is past the limit of %d columns",
                       GLIA_QUOTE(index), GLIA_MAX_COLUMNS);
    if (number == 0 && at->reading->options->first_index == GLIA_FIRST_INDEX_ONE)
        return FAIL_AT(at, GLIA_ERROR_FORMAT, "\"%.*s\" cannot go with --first-index 1",
                       GLIA_QUOTE(word));
    if (!read_number(at, value, &at->values[at->entries]))
        return FAIL_AT(at, GLIA_ERROR_FORMAT, "the value of \"%.*s\" is not a finite number%s",
                       GLIA_QUOTE(word),
                       memchr(word.start, ',', word.length) ? "; it takes a decimal point" : "");
    at->indices[at->entries++] = (uint32_t)number;
    at->least_index = glia_min(at->least_index, (size_t)number);
    at->most_index = glia_max(at->most_index, (size_t)number);
    return true;
}

typedef struct pair {
    uint32_t index;
    double value;
} pair;

static int by_index(const void *left, const void *right) {
    const pair *a = left;
    const pair *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

static bool put_in_order(parser *at, size_t first, glia_error *error) {
    const size_t count = at->entries - first;
    size_t rising = 1;
    while (rising < count && at->indices[first + rising] > at->indices[first + rising - 1])
        rising++;
    if (rising >= count)
        return true;
    if (!glia_buffer_reserve(&at->sorted, count * sizeof(pair), error))
        return false;
    pair *pairs = (pair *)(void *)at->sorted.bytes;
    for (size_t i = 0; i < count; i++)
        pairs[i] = (pair){at->indices[first + i], at->values[first + i]};
    qsort(pairs, count, sizeof *pairs, by_index);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && pairs[i].index == pairs[i - 1].index)
            return FAIL_AT(at, GLIA_ERROR_FORMAT, "the index %zu comes twice",
                           (size_t)pairs[i].index);
        at->indices[first + i] = pairs[i].index;
        at->values[first + i] = pairs[i].value;
    }
    return true;
}

static bool check_label(const parser *at, glia_span label, glia_error *error) {
    double value;
    glia_span rest = label;
    for (glia_span item; glia_span_next(&rest, ',', &item);)
        if (!read_number(at, item, &value) || (isnan(value) && item.length < label.length))
            return FAIL_AT(at, GLIA_ERROR_FORMAT, "the label \"%.*s\" is not a finite number",
                           GLIA_QUOTE(label));
    return true;
}

static bool read_line(parser *at, glia_error *error) {
    glia_span word = next_word(&at->text);
    if (word.length == 0)
        return true;
    if (!memchr(word.start, ':', word.length)) {
        if (!check_label(at, word, error))
            return false;
        at->labels[at->rows] = word;
        word = next_word(&at->text);
    }
    for (; word.length > 0; word = next_word(&at->text))
        if (!read_pair(at, word, error))
            return false;
    at->starts[++at->rows] = at->entries;
    return put_in_order(at, at->starts[at->rows - 1], error);
}

static bool make_room(parser *at, glia_error *error) {
    glia_arena *arena = &at->reading->data->arena;
    size_t lines = 1;
    size_t colons = 0;
    for (const char *c = at->text.at; c < at->text.end; c++) {
        lines += ends_line(*c);
        colons += *c == ':';
    }
    at->starts = glia_allocate(arena, lines + 1, sizeof *at->starts, error);
    at->indices = glia_allocate(arena, colons, sizeof *at->indices, error);
    at->values = glia_allocate(arena, colons, sizeof *at->values, error);
    at->labels = glia_allocate(&at->reading->scratch, lines, sizeof *at->labels, error);
    return at->starts && at->indices && at->values && at->labels;
}

static bool add_inputs(const parser *at, glia_error *error) {
    glia_data *data = at->reading->data;
    const glia_first_index stated = at->reading->options->first_index;
    const bool from_zero = stated == GLIA_FIRST_INDEX_ZERO || at->least_index == 0;
    glia_sparse_cells *cells = glia_allocate(&data->arena, 1, sizeof *cells, error);
    if (!cells)
        return false;
    *cells = (glia_sparse_cells){at->starts,
                                 at->indices,
                                 at->values,
                                 GLIA_TYPE_DOUBLE,
                                 from_zero ? GLIA_FIRST_INDEX_ZERO : GLIA_FIRST_INDEX_ONE,
                                 stated != GLIA_FIRST_INDEX_AUTO};
    const glia_data_block block = {.cells.columns = glia_max(1, at->most_index + from_zero),
                                   .sparse = cells};
    return glia_data_add(data, block, at->rows, error);
}

static bool add_labels(const parser *at, glia_error *error) {
    glia_data *data = at->reading->data;
    double *cells = glia_allocate(&data->arena, at->rows, sizeof *cells, error);
    glia_data_block block = {
        .cells = glia_cells_of(cells, GLIA_TYPE_DOUBLE, 1), .is_target = true, .is_integer = true};
    data->inputs_only = true;
    for (size_t row = 0; cells && row < at->rows; row++) {
        if (!read_number(at, at->labels[row], &cells[row]))
            cells[row] = NAN;
        data->inputs_only &= at->labels[row].length == 0;
        block.is_integer &= isnan(cells[row]) || cells[row] == floor(cells[row]);
    }
    return cells && (data->inputs_only || glia_data_add(data, block, at->rows, error));
}

bool glia_read_libsvm(glia_reading *reading, glia_error *error) {
    parser at = {.reading = reading,
                 .text = scan(&reading->source),
                 .least_index = SIZE_MAX,
                 .sorted.arena = &reading->scratch};
    if (reading->options->labels)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--labels does not go with %s: LIBSVM data holds its own labels",
                         reading->source.name);
    bool ok = make_room(&at, error);
    for (; ok && at.text.at < at.text.end; next_line(&at.text))
        ok = read_line(&at, error);
    ok = ok && add_inputs(&at, error) &&
         (glia_are_label_lists(at.labels, at.rows, reading->options->schema)
              ? glia_add_label_lists(reading, at.labels, at.rows, error)
              : add_labels(&at, error));
    glia_buffer_release(&reading->source.content);
    return ok;
}
