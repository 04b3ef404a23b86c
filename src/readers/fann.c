/* FANN's training data: the counts of rows, inputs and outputs, and then each row's inputs and
 * outputs. Any white space separates the numbers, and after the first line its ends mean nothing.
 */
#include "readers/readers.h"

#include "base/number.h"
#include "data/missing.h"

#include <string.h>

typedef struct scanner {
    const char *at, *end;
    size_t line;
} scanner;

typedef struct header {
    size_t rows, inputs, outputs;
    bool has_tab;
} header;

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

/* Empty at the end. */
static glia_span next_word(scanner *text) {
    for (; text->at < text->end && is_blank(*text->at); text->at++)
        text->line += *text->at == '\n' ||
                      (*text->at == '\r' && (text->at + 1 == text->end || text->at[1] != '\n'));
    const char *start = text->at;
    while (text->at < text->end && !is_blank(*text->at))
        text->at++;
    return (glia_span){start, (size_t)(text->at - start)};
}

/* Whether the first line holds three counts and no more. */
static bool read_header(const glia_source *source, scanner *text, header *found) {
    const char *bytes = source->content.size ? source->content.bytes : "";
    const size_t mark = glia_source_starts_with(source, "\xef\xbb\xbf", 3) ? 3 : 0;
    size_t *const counts[] = {&found->rows, &found->inputs, &found->outputs};
    const char *start = NULL;
    size_t line = 0;
    *text = (scanner){bytes + mark, bytes + source->content.size, 1};
    for (size_t i = 0; i < GLIA_COUNT(counts); i++) {
        const glia_span word = next_word(text);
        uint64_t count;
        start = i ? start : word.start;
        line = i ? line : text->line;
        if (!glia_parse_count(word, &count) || text->line != line)
            return false;
        *counts[i] = count < SIZE_MAX ? (size_t)count : SIZE_MAX;
    }
    found->has_tab = memchr(start, '\t', (size_t)(text->at - start)) != NULL;
    scanner rest = *text;
    return next_word(&rest).length == 0 || rest.line > line;
}

static size_t promised(const header *counts) {
    return glia_times(counts->rows, glia_plus(counts->inputs, counts->outputs));
}

/* Also finds whether every line has three words. */
static size_t count_words(scanner text, bool *is_table) {
    size_t count = 0;
    *is_table = true;
    for (size_t line = text.line; next_word(&text).length > 0; line = text.line)
        *is_table &= (count++ % 3 == 0) == (text.line > line);
    *is_table &= count % 3 == 0;
    return count;
}

/* Three whole numbers may as well be the first row of a table. */
bool glia_is_fann(glia_source *source, bool *is_fann, glia_error *error) {
    scanner text;
    header counts;
    bool is_table;
    if (!glia_source_fill(source, SIZE_MAX, error))
        return false;
    *is_fann = read_header(source, &text, &counts);
    if (!*is_fann)
        return true;
    const size_t words = count_words(text, &is_table);
    if (counts.has_tab)
        *is_fann = words == promised(&counts) && !is_table;
    else
        *is_fann = !is_table || counts.inputs + counts.outputs == 3 || words == promised(&counts) ||
                   words == 0;
    return true;
}

static bool check_count(const char *name, scanner text, const header *counts, glia_error *error) {
    bool is_table;
    const size_t count = count_words(text, &is_table);
    if (count == promised(counts) && counts->inputs > 0)
        return glia_data_check_size(name, counts->rows, glia_plus(counts->inputs, counts->outputs),
                                    error);
    return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                     "%s: line %zu starts FANN data of %zu rows, each with %zu inputs and %zu "
                     "outputs, but %zu numbers follow%s",
                     name, text.line, counts->rows, counts->inputs, counts->outputs, count,
                     is_table ? "; if it is a table, give --separator space" : "");
}

static bool read_number(const glia_reading *reading, scanner *text, double *value,
                        glia_error *error) {
    const glia_span word = next_word(text);
    const char *missing = reading->data->missing;
    const bool is_number = glia_parse_number(word, value);
    if (is_number ? missing && glia_lists_number(missing, *value, false)
                  : glia_is_usually_missing(word) || glia_lists_word(missing, word))
        *value = NAN;
    else if (!is_number || isinf(*value))
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                         "%s: line %zu: \"%.*s\" is not a finite number%s", reading->source.name,
                         text->line, GLIA_QUOTE(word),
                         memchr(word.start, ',', word.length)
                             ? "; FANN data takes decimal points, and spaces between numbers"
                             : "");
    return true;
}

bool glia_read_fann(glia_reading *reading, glia_error *error) {
    glia_data *data = reading->data;
    scanner text;
    header counts;
    if (reading->options->labels)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--labels does not go with %s: FANN data holds its own targets",
                         reading->source.name);
    if (!read_header(&reading->source, &text, &counts) ||
        !check_count(reading->source.name, text, &counts, error))
        return false;
    const size_t width = counts.inputs + counts.outputs;
    double *cells = glia_allocate(&data->arena, promised(&counts), sizeof *cells, error);
    bool ok = cells != NULL;
    for (size_t i = 0; ok && i < promised(&counts); i++)
        ok = read_number(reading, &text, &cells[i], error);
    glia_buffer_release(&reading->source.content);
    glia_data_block block = {
        .cells = {cells, GLIA_TYPE_DOUBLE, counts.inputs, width * sizeof *cells}};
    data->inputs_only = counts.outputs == 0;
    if (!ok || !glia_data_add(data, block, counts.rows, error))
        return false;
    block.cells = (glia_cells){cells + (counts.rows ? counts.inputs : 0), GLIA_TYPE_DOUBLE,
                               counts.outputs, block.cells.row_size};
    block.is_target = true;
    return data->inputs_only || glia_data_add(data, block, counts.rows, error);
}
