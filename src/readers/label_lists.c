/* Rows that each list their labels, as in "1,4". Each label becomes a target of 0 or 1, which is
 * named after it. */
#include "readers/readers.h"

#include "base/bounds.h"
#include "base/number.h"
#include "data/schema.h"

#include <stdlib.h>
#include <string.h>

static bool has_lists(const glia_schema *schema) {
    return schema && schema->first_index != GLIA_FIRST_INDEX_AUTO && schema->targets.columns > 1 &&
           schema->task == GLIA_TASK_CLASSIFICATION && schema->targets.fields->name;
}

bool glia_are_label_lists(const glia_span *lists, size_t rows, const glia_schema *schema) {
    bool found = has_lists(schema);
    for (size_t row = 0; !found && row < rows; row++)
        found = lists[row].length > 0 && memchr(lists[row].start, ',', lists[row].length);
    return found;
}

/* Numbers a label, in whatever way it is spelt. SIZE_MAX for a missing one. */
static bool enrol(glia_dictionary *names, glia_span label, size_t *index, glia_error *error) {
    double value;
    *index = SIZE_MAX;
    return !glia_parse_number(label, &value) ||
           glia_dictionary_add(names, glia_span_of(glia_format_number(value).text), index, error);
}

/* Without `cells`, only gathers the names. */
static bool mark(glia_dictionary *names, const glia_span *lists, size_t rows, uint8_t *cells,
                 glia_error *error) {
    for (size_t row = 0; row < rows; row++) {
        glia_span rest = lists[row];
        for (glia_span label; rest.length > 0 && glia_span_next(&rest, ',', &label);) {
            size_t index;
            if (!enrol(names, label, &index, error))
                return false;
            if (cells && index != SIZE_MAX)
                cells[row * names->count + index] = 1;
        }
    }
    return true;
}

/* As numbers, if they are whole and not negative. */
static int shortest_first(const void *left, const void *right) {
    const char *a = *(const char *const *)left;
    const char *b = *(const char *const *)right;
    return strlen(a) != strlen(b) ? (strlen(a) > strlen(b)) - (strlen(a) < strlen(b))
                                  : strcmp(a, b);
}

static bool gather_names(glia_reading *reading, const glia_span *lists, size_t rows,
                         glia_dictionary *sorted, glia_error *error) {
    const glia_schema *schema = reading->options->schema;
    glia_dictionary found = glia_dictionary_in(&reading->scratch);
    size_t index;
    for (size_t i = 0; has_lists(schema) && i < schema->targets.field_count; i++)
        if (!enrol(&found, glia_span_of(schema->targets.fields[i].name), &index, error))
            return false;
    if (!mark(&found, lists, rows, NULL, error))
        return false;
    if (found.count > GLIA_MAX_CLASSES)
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT, "%s lists %zu labels, past the limit of %d",
                         reading->source.name, found.count, GLIA_MAX_CLASSES);
    if (found.count > 0)
        qsort(found.words.bytes, found.count, sizeof(const char *), shortest_first);
    for (size_t i = 0; i < found.count; i++)
        if (!glia_dictionary_add(sorted, glia_span_of(glia_dictionary_words(&found)[i]), &index,
                                 error))
            return false;
    return true;
}

bool glia_add_label_lists(glia_reading *reading, const glia_span *lists, size_t rows,
                          glia_error *error) {
    glia_data *data = reading->data;
    glia_dictionary names = glia_dictionary_in(&data->arena);
    if (!gather_names(reading, lists, rows, &names, error))
        return false;
    uint8_t *cells = glia_allocate(&data->arena, rows, names.count, error);
    const glia_data_block block = {.cells = glia_cells_of(cells, GLIA_TYPE_UINT8, names.count),
                                   .headings = glia_data_new_headings(data, names.count, error),
                                   .is_target = true};
    for (size_t i = 0; block.headings && i < names.count; i++)
        block.headings[i].name = glia_dictionary_words(&names)[i];
    return cells && block.headings && mark(&names, lists, rows, cells, error) &&
           glia_data_add(data, block, rows, error);
}
