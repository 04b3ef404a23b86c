#include "data/infer.h"

#include "base/error.h"
#include "base/number.h"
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

static bool infer_text(const glia_inference *job, size_t column, bool is_used,
                       glia_row_list training, glia_error *error) {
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
    if (!is_used && glia_hardly_repeats(seen, filled))
        return leave_out(data, column,
                         "it is text that hardly repeats, such as IDs; --use keeps it");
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
                  "with no order; give times and measures as plain numbers",
                  data->name, glia_label_column(view.name, column).text, kept, words[0]);
    glia_field *field =
        glia_side_add(&job->schema->inputs, job->arena, glia_span_of(view.name), column, 1, error);
    return field && glia_set_text_categories(field, data, words, kept, error);
}

bool glia_infer_numbers(const glia_inference *job, glia_side *side, size_t column,
                        glia_error *error) {
    const glia_data_view view = glia_data_view_of(job->data, column);
    glia_field *last = side->field_count ? &side->fields[side->field_count - 1] : NULL;
    if (!view.name && !view.is_date && last && !last->name && !last->categories.count &&
        !last->is_date && last->source + last->columns == column &&
        column != job->schema->source_columns) {
        last->columns++;
        return true;
    }
    glia_field *field = glia_side_add(side, job->arena, glia_span_of(view.name), column, 1, error);
    if (field)
        field->is_date = view.is_date;
    return field != NULL;
}

static bool counts_rows(const glia_cells *cells, size_t rows) {
    enum { FEWEST_ROWS = 20 };
    size_t row = 1;
    while (row < rows && glia_cell(cells, row, 0) == glia_cell(cells, row - 1, 0) + 1)
        row++;
    return row == rows && rows >= FEWEST_ROWS;
}

/* "id", "PersonId" and "Customer No", but not "valid". "Unnamed: 0" is what pandas calls an index
 * that it reads back. */
static bool is_id_name(const char *name) {
    const glia_span whole = glia_span_of(name);
    const size_t start = whole.length - glia_min(whole.length, 2);
    const bool follows_small = start > 0 && name[start - 1] >= 'a' && name[start - 1] <= 'z';
    const bool is_word =
        start == 0 || strchr("_-. ", name[start - 1]) || (follows_small && name[start] == 'I');
    bool is_numbering = false;
    static const char *const endings[] = {" no",  " no.", "_no",    " nr",
                                          " nr.", "_nr",  "number", "nummer"};
    for (size_t i = 0; i < GLIA_COUNT(endings); i++)
        is_numbering |= whole.length > strlen(endings[i]) &&
                        glia_span_is_any_case(
                            glia_span_of(name + whole.length - strlen(endings[i])), endings[i]);
    return is_numbering || (is_word && glia_span_is_any_case(glia_span_of(name + start), "id")) ||
           glia_span_is(whole, "Unnamed: 0") || glia_span_is_any_case(whole, "index");
}

/* Judged by the first rows: whole numbers, of which most differ. */
static bool holds_ids(const glia_cells *cells, size_t rows) {
    enum { SEEN = 512 };
    double values[SEEN];
    const size_t count = glia_min(rows, SEEN);
    size_t different = 1;
    for (size_t row = 0; row < count; row++) {
        values[row] = glia_cell(cells, row, 0);
        if (values[row] != floor(values[row]))
            return false;
    }
    qsort(values, count, sizeof *values, glia_compare_doubles);
    for (size_t row = 1; row < count; row++)
        different += values[row] != values[row - 1];
    return glia_hardly_repeats(different, count) && different > count - count / 10;
}

/* A text column with gaps still tells those rows from the others. */
static bool is_constant(glia_data_view view, size_t rows) {
    double values[2];
    size_t row = 0;
    while (view.words && row < rows && !isnan(glia_cell(&view.cells, row, 0)))
        row++;
    return rows > 2 && (!view.words || row == rows) &&
           glia_distinct_numbers(&view.cells, rows, values, 1) == 1;
}

void glia_note_row_count(const glia_data *data, size_t column) {
    const glia_data_view view = glia_data_view_of(data, column);
    if (view.name && !view.words && !view.is_date && !is_id_name(view.name) &&
        counts_rows(&view.cells, data->rows))
        glia_note(data->arena.context,
                  "%s: %s counts the rows; if it is an ID, list it in --ignore", data->name,
                  glia_label_column(view.name, column).text);
}

static const char *reason_to_leave_out(const glia_data *data, size_t column, bool keeps_constants) {
    const glia_data_view view = glia_data_view_of(data, column);
    if (!keeps_constants && is_constant(view, data->rows))
        return "it never changes; --use keeps it";
    if (view.words || view.is_date)
        return NULL;
    const bool counts = counts_rows(&view.cells, data->rows);
    if (is_id_name(view.name) && counts)
        return "it numbers the rows; --use keeps it";
    if (is_id_name(view.name) && !glia_span_is_any_case(glia_span_of(view.name), "index") &&
        holds_ids(&view.cells, data->rows))
        return "it is named as an ID and hardly repeats; --use keeps it";
    glia_note_row_count(data, column);
    return NULL;
}

static bool infer_input(const glia_inference *job, const glia_roles *roles, size_t column,
                        bool keeps_constants, glia_row_list training, glia_error *error) {
    const glia_data_view view = glia_data_view_of(job->data, column);
    bool is_used = false;
    double first;
    for (size_t i = 0; i < roles->used.count; i++)
        is_used |= roles->used.columns[i] == column;
    if (!glia_check_column(view, error))
        return false;
    if (view.name && !view.words &&
        glia_distinct_numbers(&view.cells, job->data->rows, &first, 0) == 0)
        return leave_out(job->data, column, "it is empty");
    const char *reason = view.name && !is_used && roles->inputs.count > 1
                             ? reason_to_leave_out(job->data, column, keeps_constants)
                             : NULL;
    if (reason)
        return leave_out(job->data, column, reason);
    return view.words ? infer_text(job, column, is_used, training, error)
                      : glia_infer_numbers(job, &job->schema->inputs, column, error);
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

bool glia_infer_inputs(const glia_inference *job, const glia_roles *roles, bool keeps_constants,
                       glia_row_list training, glia_error *error) {
    const glia_column_list columns = roles->inputs;
    glia_side *inputs = &job->schema->inputs;
    if (!glia_side_reserve(inputs, job->arena, count_fields(job->data, columns), error))
        return false;
    for (size_t i = 0; i < columns.count; i++)
        if (!infer_input(job, roles, columns.columns[i], keeps_constants, training, error))
            return false;
    if (inputs->field_count == 0)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s: every input column is empty, never changes or only names its row",
                         job->data->name);
    if (!glia_side_plan(inputs, job->arena, error))
        return false;
    if (job->data->is_file && glia_data_sparse(job->data))
        job->schema->first_index = glia_data_sparse(job->data)->first_index;
    job->schema->notation = job->data->notation;
    const char *missing = job->data->missing;
    if (missing)
        job->schema->missing = glia_copy_text(job->arena, missing, strlen(missing), error);
    const glia_data_block *block = glia_data_view_of(job->data, 0).block;
    if (block->shape.rank > 1 && inputs->categories == 0 &&
        inputs->columns == block->cells.columns && inputs->columns == job->schema->source_columns)
        job->schema->shape = block->shape;
    return !missing || job->schema->missing;
}
