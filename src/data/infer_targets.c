#include "data/infer.h"

#include "base/bounds.h"
#include "base/error.h"
#include "data/categories.h"

#include <string.h>

/* Whole numbers are classes if there are this few, and on average this many rows for each. */
enum { MOST_INFERRED_CLASSES = 20, ROWS_PER_INFERRED_CLASS = 10 };

/* Labels number their classes from 0 or 1, with few gaps; prices and ages do not. */
static bool are_class_numbers(const double *values, size_t count) {
    return count <= MOST_INFERRED_CLASSES || (count <= GLIA_MAX_CLASSES && fabs(values[0]) <= 1 &&
                                              values[count - 1] < 2 * (double)count);
}

static bool looks_like_classes(const glia_data *data, size_t column, bool alone, double *values) {
    const glia_data_view view = glia_data_view_of(data, column);
    if (view.words)
        return true;
    if (alone && view.block->is_target && view.block->is_integer)
        return are_class_numbers(
            values, glia_distinct_numbers(&view.cells, data->rows, values, GLIA_MAX_CLASSES));
    const size_t count =
        glia_distinct_numbers(&view.cells, data->rows, values, MOST_INFERRED_CLASSES);
    bool few = alone && count > 2 && count <= MOST_INFERRED_CLASSES &&
               data->rows >= count * ROWS_PER_INFERRED_CLASS;
    for (size_t i = 0; i < count; i++)
        few &= values[i] == floor(values[i]);
    if (few)
        glia_note(data->arena.context,
                  "%s: the target's %zu whole numbers are taken as classes; for a quantity use "
                  "--task regression",
                  data->name, count);
    return few || count == 2;
}

static glia_task infer_task(const glia_data *data, glia_column_list columns, double *room) {
    for (size_t i = 0; i < columns.count; i++)
        if (!looks_like_classes(data, columns.columns[i], columns.count == 1, room))
            return GLIA_TASK_REGRESSION;
    return GLIA_TASK_CLASSIFICATION;
}

static bool check_class_count(const glia_data *data, size_t column, size_t count, bool alone,
                              glia_error *error) {
    const glia_data_view view = glia_data_view_of(data, column);
    const glia_column_label label = glia_label_column(view.name, column);
    if (count > GLIA_MAX_CLASSES)
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT, "%s: the target, %s, has over %d classes; %s",
                         data->name, label.text, GLIA_MAX_CLASSES,
                         view.words ? "check --target" : "for a quantity use --task regression");
    if (view.words && glia_hardly_repeats(count, data->rows))
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s: the target, %s, has %zu values in %zu rows, too many to be classes; "
                         "check --target",
                         data->name, label.text, count, data->rows);
    if (count < 2)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s: the target, %s, has %s, so there is nothing to tell apart",
                         data->name, label.text, count ? "only one class" : "no values");
    if (count > 2 && !alone)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s: %s has %zu classes, but each of several targets must have two; train "
                         "a model for each",
                         data->name, label.text, count);
    return true;
}

static bool infer_classes(const glia_inference *job, size_t column, bool alone, void *room,
                          glia_error *error) {
    const glia_data_view view = glia_data_view_of(job->data, column);
    const double *values = room;
    const size_t count =
        view.words ? view.words->count
                   : glia_distinct_numbers(&view.cells, job->data->rows, room, GLIA_MAX_CLASSES);
    if (!check_class_count(job->data, column, count, alone, error))
        return false;
    if (!view.words && fmax(-values[0], values[count - 1]) >= 0x1p53)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s: the labels in %s have too many digits to be kept as numbers; list "
                         "the column in --text",
                         job->data->name, glia_label_column(view.name, column).text);
    glia_field *field =
        glia_side_add(&job->schema->targets, job->arena, glia_span_of(view.name), column, 1, error);
    if (!field || !view.words)
        return field && glia_set_numbered_categories(field, values, count, view.cells.type, error);
    memcpy(room, (const void *)glia_dictionary_words(view.words), count * sizeof(const char *));
    return glia_set_text_categories(field, job->data, room, count, error);
}

static bool infer_quantity(const glia_inference *job, size_t column, bool alone,
                           glia_error *error) {
    const glia_data_view view = glia_data_view_of(job->data, column);
    if (view.words)
        return GLIA_FAIL(error, GLIA_ERROR_DATA, "%s: %s holds text, such as \"%.60s\", but %s",
                         job->data->name, glia_label_column(view.name, column).text,
                         glia_dictionary_words(view.words)[0],
                         alone ? "regression needs numbers"
                               : "several targets must all be numbers, or all have two classes");
    return glia_infer_numbers(job, &job->schema->targets, column, error);
}

static bool is_one_hot(const glia_data *data, glia_column_list columns) {
    enum { SAMPLE = 200 };
    for (size_t row = 0; row < glia_min(data->rows, SAMPLE); row++) {
        double sum = 0;
        for (size_t i = 0; i < columns.count; i++) {
            const glia_data_view view = glia_data_view_of(data, columns.columns[i]);
            sum += view.words ? (double)NAN : glia_cell(&view.cells, row, 0);
        }
        if (sum != 1)
            return false;
    }
    return true;
}

bool glia_infer_targets(const glia_inference *job, glia_column_list columns, glia_task task,
                        glia_error *error) {
    glia_schema *schema = job->schema;
    const glia_data *data = job->data;
    void *room = glia_allocate(job->scratch, GLIA_MAX_CLASSES + 1, sizeof(double), error);
    if (!room || !glia_side_reserve(&schema->targets, job->arena, columns.count, error))
        return false;
    schema->task = task == GLIA_TASK_AUTO ? infer_task(data, columns, room) : task;

    const bool classes = schema->task == GLIA_TASK_CLASSIFICATION;
    const bool alone = columns.count == 1;
    for (size_t i = 0; i < columns.count; i++) {
        const size_t column = columns.columns[i];
        if (!glia_check_column(glia_data_view_of(data, column), error) ||
            !(classes ? infer_classes(job, column, alone, room, error)
                      : infer_quantity(job, column, alone, error)))
            return false;
    }
    if (classes && !alone && is_one_hot(data, columns))
        glia_note(data->arena.context,
                  "%s: the %zu targets look one-hot, but each is learnt as a yes or no of its own; "
                  "for one class a row, give one column of labels",
                  data->name, columns.count);
    return glia_side_plan(&schema->targets, job->arena, error);
}
