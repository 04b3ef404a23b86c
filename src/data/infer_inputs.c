#include "data/infer.h"

#include "base/error.h"
#include "data/categories.h"

#include <stdlib.h>
#include <string.h>

/* Each category costs an input of the network, so only the commonest are kept. */
enum { MOST_CATEGORIES = 1000 };

typedef struct tally {
    const char *word;
    size_t rows;
} tally;

static int commonest_first(const void *left, const void *right) {
    const tally *a = left;
    const tally *b = right;
    return a->rows != b->rows ? (a->rows < b->rows) - (a->rows > b->rows)
                              : strcmp(a->word, b->word);
}

/* Sorts the column's words by their training rows; returns how many rows have a word. */
static size_t count_words(glia_data_view view, glia_row_list training, tally *tallies) {
    size_t filled = 0;
    for (size_t i = 0; i < view.words->count; i++)
        tallies[i].word = glia_dictionary_words(view.words)[i];
    for (size_t i = 0; i < training.count; i++) {
        const double cell = glia_cell(&view.cells, training.rows[i], 0);
        if (!isnan(cell)) {
            tallies[(size_t)cell].rows++;
            filled++;
        }
    }
    qsort(tallies, view.words->count, sizeof *tallies, commonest_first);
    return filled;
}

static bool leave_out(const glia_data *data, size_t column, const char *reason) {
    glia_note(data->arena.context, "%s: %s is left out: %s", data->name,
              glia_label_column(glia_data_view_of(data, column).name, column).text, reason);
    return true;
}

static bool infer_text(const glia_inference *job, size_t column, glia_row_list training,
                       glia_error *error) {
    const glia_data *data = job->data;
    const glia_data_view view = glia_data_view_of(data, column);
    tally *tallies = glia_allocate(job->scratch, view.words->count + 1, sizeof *tallies, error);
    if (!tallies)
        return false;
    const size_t filled = count_words(view, training, tallies);
    size_t seen = 0;
    while (tallies[seen].rows > 0)
        seen++;
    if (seen == 0)
        return leave_out(data, column, "it is empty in the training rows");
    if (glia_hardly_repeats(seen, filled))
        return leave_out(data, column, "it is text that hardly repeats, such as IDs or dates");
    if (seen > MOST_CATEGORIES)
        glia_note(data->arena.context,
                  "%s: %s has %zu values; all but the commonest %d count as one", data->name,
                  glia_label_column(view.name, column).text, seen, MOST_CATEGORIES);
    const char *words[MOST_CATEGORIES];
    const size_t kept = glia_min(seen, MOST_CATEGORIES);
    size_t numeric = 0;
    for (size_t i = 0; i < kept; i++) {
        words[i] = tallies[i].word;
        numeric += glia_is_digit(words[i][0]);
    }
    if (numeric > 10 && numeric > kept / 2)
        glia_note(data->arena.context,
                  "%s: %s is text, so each of its %zu values, such as \"%.60s\", is a category "
                  "with no order; give dates, times and amounts as plain numbers",
                  data->name, glia_label_column(view.name, column).text, kept, words[0]);
    glia_field *field =
        glia_side_add(&job->schema->inputs, job->arena, glia_span_of(view.name), column, 1, error);
    return field && glia_set_text_categories(field, data, words, kept, error);
}

bool glia_infer_numbers(const glia_inference *job, glia_side *side, size_t column,
                        glia_error *error) {
    const char *name = glia_data_view_of(job->data, column).name;
    glia_field *last = side->field_count ? &side->fields[side->field_count - 1] : NULL;
    if (name || !last || last->name || last->categories.count ||
        last->source + last->columns != column || column == job->schema->source_columns)
        return glia_side_add(side, job->arena, glia_span_of(name), column, 1, error) != NULL;
    last->columns++;
    return true;
}

static bool counts_rows(const glia_cells *cells, size_t rows) {
    enum { FEWEST_ROWS = 20 };
    size_t row = 1;
    while (row < rows && glia_cell(cells, row, 0) == glia_cell(cells, row - 1, 0) + 1)
        row++;
    return row == rows && rows >= FEWEST_ROWS;
}

/* The second is what pandas calls an index that it reads back. */
static bool is_id_name(const char *name) {
    const glia_span whole = glia_span_of(name);
    const glia_span end = {name + whole.length - glia_min(whole.length, 2),
                           glia_min(whole.length, 2)};
    return glia_span_is_any_case(end, "id") || glia_span_is(whole, "Unnamed: 0") ||
           glia_span_is_any_case(whole, "index");
}

static bool infer_input(const glia_inference *job, size_t column, bool alone,
                        glia_row_list training, glia_error *error) {
    const glia_data_view view = glia_data_view_of(job->data, column);
    double first;
    if (!glia_check_column(view, error))
        return false;
    if (view.words)
        return infer_text(job, column, training, error);
    if (view.name && glia_distinct_numbers(&view.cells, job->data->rows, &first, 0) == 0)
        return leave_out(job->data, column, "it is empty");
    if (view.name && !alone && counts_rows(&view.cells, job->data->rows)) {
        if (is_id_name(view.name))
            return leave_out(job->data, column, "it numbers the rows");
        glia_note(job->scratch->context,
                  "%s: %s counts the rows; if it is an ID, list it in --ignore", job->data->name,
                  glia_label_column(view.name, column).text);
    }
    return glia_infer_numbers(job, &job->schema->inputs, column, error);
}

/* An upper bound, which stays small for images and other wide arrays. */
static size_t count_fields(const glia_data *data, glia_column_list columns) {
    size_t count = 0;
    for (size_t i = 0; i < columns.count; i++) {
        const glia_data_block *block = glia_data_view_of(data, columns.columns[i]).block;
        count += i == 0 || block->headings || columns.columns[i] == block->first_column ||
                 columns.columns[i] != columns.columns[i - 1] + 1;
    }
    return count;
}

bool glia_infer_inputs(const glia_inference *job, glia_column_list columns, glia_row_list training,
                       glia_error *error) {
    glia_side *inputs = &job->schema->inputs;
    if (!glia_side_reserve(inputs, job->arena, count_fields(job->data, columns), error))
        return false;
    for (size_t i = 0; i < columns.count; i++)
        if (!infer_input(job, columns.columns[i], columns.count == 1, training, error))
            return false;
    if (inputs->field_count == 0)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s: every input column is empty or only names its row", job->data->name);
    if (!glia_side_plan(inputs, job->arena, error))
        return false;
    if (job->data->is_file && glia_data_sparse(job->data))
        job->schema->first_index = glia_data_sparse(job->data)->first_index;
    const char *missing = job->data->missing;
    if (missing)
        job->schema->missing = glia_copy_text(job->arena, missing, strlen(missing), error);
    const glia_data_block *block = glia_data_view_of(job->data, 0).block;
    if (block->shape.rank > 1 && inputs->categories == 0 &&
        inputs->columns == block->cells.columns && inputs->columns == job->schema->source_columns)
        job->schema->shape = block->shape;
    return !missing || job->schema->missing;
}
