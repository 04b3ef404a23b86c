#include "data/infer.h"

#include "base/bounds.h"
#include "base/error.h"
#include "data/categories.h"

#include <string.h>

/* Whole numbers are classes if there are this few, and on average this many rows for each. */
enum { MOST_INFERRED_CLASSES = 20, ROWS_PER_INFERRED_CLASS = 10 };

static bool looks_like_classes(const glia_data *data, size_t column, bool alone) {
    const glia_data_view view = glia_data_view_of(data, column);
    if (view.words || (alone && view.block->is_target && view.block->is_integer))
        return true;
    double values[MOST_INFERRED_CLASSES + 1];
    const size_t count =
        glia_distinct_numbers(&view.cells, data->rows, values, MOST_INFERRED_CLASSES);
    bool whole = true;
    for (size_t i = 0; i < count; i++)
        whole &= values[i] == floor(values[i]);
    return count == 2 || (alone && whole && count > 2 && count <= MOST_INFERRED_CLASSES &&
                          data->rows >= count * ROWS_PER_INFERRED_CLASS);
}

static glia_task infer_task(const glia_data *data, glia_column_list columns) {
    for (size_t i = 0; i < columns.count; i++)
        if (!looks_like_classes(data, columns.columns[i], columns.count == 1))
            return GLIA_REGRESSION;
    return GLIA_CLASSIFICATION;
}

static bool check_class_count(const glia_data *data, size_t column, size_t count, bool alone,
                              glia_error *error) {
    const glia_data_view view = glia_data_view_of(data, column);
    const glia_column_label label = glia_label_column(view.name, column);
    if (count > GLIA_MAX_CLASSES)
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT, "%s: the target, %s, has over %d classes; %s",
                         data->name, label.text, GLIA_MAX_CLASSES,
                         view.words ? "check --target" : "for a quantity use --task regression");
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
    const size_t count =
        view.words ? view.words->count
                   : glia_distinct_numbers(&view.cells, job->data->rows, room, GLIA_MAX_CLASSES);
    if (!check_class_count(job->data, column, count, alone, error))
        return false;
    glia_field *field =
        glia_side_add(&job->schema->targets, job->arena, view.name, column, 1, error);
    if (!field)
        return false;
    if (!view.words)
        return glia_set_numbered_categories(field, room, count, view.cells.type, error);
    memcpy(room, (const void *)glia_dictionary_words(view.words), count * sizeof(const char *));
    return glia_set_text_categories(field, room, count, error) &&
           glia_note_case_twins(job->scratch, field, job->data, error);
}

bool glia_infer_targets(const glia_inference *job, glia_column_list columns, glia_task task,
                        glia_error *error) {
    glia_schema *schema = job->schema;
    const glia_data *data = job->data;
    schema->task = task == GLIA_TASK_AUTO ? infer_task(data, columns) : task;
    schema->source_columns = data->columns - data->target_columns;
    void *room = glia_allocate(job->scratch, glia_min(data->rows, GLIA_MAX_CLASSES) + 1,
                               sizeof(double), error);
    if (!room || !glia_side_reserve(&schema->targets, job->arena, columns.count, error))
        return false;
    for (size_t i = 0; i < columns.count; i++) {
        const size_t column = columns.columns[i];
        if (!glia_check_column(glia_data_view_of(data, column), error) ||
            !(schema->task == GLIA_CLASSIFICATION
                  ? infer_classes(job, column, columns.count == 1, room, error)
                  : glia_infer_numbers(job, &schema->targets, column, error)))
            return false;
    }
    return glia_side_plan(&schema->targets, job->arena, error);
}
