/* Permutation importance (Breiman, 2001): what a score loses when one column is shuffled. */
#include "base/quiet.h"
#include "base/random.h"
#include "data/match.h"
#include "data/sparse.h"
#include "data/subset.h"
#include "evaluate/metrics.h"
#include "model/model.h"

enum { MOST_ROWS = 10000, MOST_REPEATS = 10, MOST_COLUMNS = 10000 };

typedef struct shuffling {
    glia_model model; /* Like the data, a copy that gives no notes. */
    glia_data data;
    const glia_measure *measure;
    uint32_t *order;
    char *saved;
} shuffling;

static bool score(const shuffling *job, double *value, glia_error *error) {
    const bool ranks = job->measure->offset == offsetof(glia_scores, log_loss) ||
                       job->measure->offset == offsetof(glia_scores, roc_auc);
    glia_scores *scores = glia_evaluate(&job->model, &job->data, ranks, error);
    const bool ok = scores != NULL;
    if (ok)
        *value = glia_measure_of(job->measure, scores) * job->measure->sign;
    glia_scores_free(scores);
    return ok;
}

/* The cells are the job's own copy. */
static bool shuffled_score(const shuffling *job, size_t column, double *mean, glia_error *error) {
    const size_t rows = job->data.rows;
    const size_t repeats = glia_min(MOST_REPEATS, glia_divide_up(MOST_ROWS, rows));
    const glia_cells cells = glia_data_view_of(&job->data, column).cells;
    const size_t size = glia_cell_size(cells.type);
    char *first;
    memcpy((void *)&first, (const void *)&cells.first, sizeof first);
    glia_random random = glia_random_stream(0, GLIA_STREAM_SHUFFLE, column);
    for (size_t row = 0; row < rows; row++) {
        job->order[row] = (uint32_t)row;
        memcpy(job->saved + row * size, first + row * cells.row_size, size);
    }
    *mean = 0;
    for (size_t repeat = 0; repeat < repeats; repeat++) {
        double value;
        glia_shuffle(&random, job->order, rows);
        for (size_t row = 0; row < rows; row++)
            memcpy(first + row * cells.row_size, job->saved + job->order[row] * size, size);
        if (!score(job, &value, error))
            return false;
        *mean += value / (double)repeats;
    }
    for (size_t row = 0; row < rows; row++)
        memcpy(first + row * cells.row_size, job->saved + row * size, size);
    return true;
}

/* Gives a subset dense inputs in the model's layout, in place of its sparse ones. */
static bool fill_in(glia_data *subset, glia_arena *scratch, const glia_schema *schema,
                    glia_error *error) {
    const size_t width = schema->inputs.columns;
    glia_data_block *blocks = (glia_data_block *)(void *)subset->blocks.bytes;
    double *cells = glia_allocate(scratch, subset->rows, width * sizeof *cells, error);
    glia_binding bound;
    if (!cells || !glia_bind_sparse(&bound, scratch, schema, subset, GLIA_QUIET, error))
        return false;
    for (size_t row = 0; row < subset->rows; row++) {
        const glia_entries own = glia_entries_of(&bound, row);
        for (size_t entry = own.first; entry < own.end; entry++)
            cells[row * width + glia_entry_column(&bound, entry)] = glia_entry_cell(&bound, entry);
    }
    for (size_t i = 1; i < subset->blocks.size / sizeof *blocks; i++)
        blocks[i].first_column += width - blocks->cells.columns;
    subset->columns = width + subset->target_columns;
    *blocks = (glia_data_block){.cells = glia_cells_of(cells, GLIA_TYPE_DOUBLE, width)};
    return true;
}

static bool prepare(shuffling *job, glia_arena *scratch, const glia_data *data, const char *name,
                    glia_error *error) {
    glia_random random = glia_random_stream(0, GLIA_STREAM_SAMPLE, 0);
    const size_t rows = glia_min(data->rows, MOST_ROWS);
    if (job->model.schema.inputs.columns > MOST_COLUMNS)
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT,
                         "the model has %zu inputs, but importance is measured for at most %d",
                         job->model.schema.inputs.columns, MOST_COLUMNS);
    job->order = glia_allocate(scratch, data->rows, sizeof *job->order, error);
    job->saved = glia_allocate(scratch, rows, sizeof(double), error);
    if (!job->order || !job->saved)
        return false;
    for (size_t row = 0; row < data->rows; row++)
        job->order[row] = (uint32_t)row;
    glia_shuffle(&random, job->order, data->rows);
    if (!glia_data_subset(&job->data, scratch, data, job->order, rows, error) ||
        (glia_data_sparse(data) && !fill_in(&job->data, scratch, &job->model.schema, error)))
        return false;
    glia_scores *scores = glia_model_evaluate(&job->model, &job->data, error);
    job->measure = scores ? glia_find_measure(name, scores, error) : NULL;
    glia_scores_free(scores);
    return job->measure != NULL;
}

static bool weigh_columns(const shuffling *job, double *importances, glia_error *error) {
    const glia_schema *schema = &job->model.schema;
    double whole;
    if (!score(job, &whole, error))
        return false;
    for (const glia_field *field = schema->inputs.fields;
         field < schema->inputs.fields + schema->inputs.field_count; field++) {
        size_t column;
        if (!glia_match_input(schema, field, &job->data, &column, error))
            return false;
        for (size_t j = 0; j < field->columns; j++) {
            double left;
            if (!shuffled_score(job, column + j, &left, error))
                return false;
            importances[field->first_column + j] = fabs(whole - left) < 1e-12 ? 0 : whole - left;
        }
    }
    return true;
}

bool glia_model_importance(const glia_model *model, const glia_data *data, const char *score_name,
                           double *importances, glia_error *error) {
    if (!GLIA_GIVEN(model, error) || !GLIA_GIVEN(data, error) || !GLIA_GIVEN(importances, error))
        return false;
    glia_arena owner = {.context = model->arena.context};
    glia_quiet quiet;
    bool ok = glia_quiet_start(&quiet, &owner, error);
    glia_arena scratch = {.context = &quiet.whole};
    shuffling job = {.model = *model};
    job.model.arena = scratch;
    ok = ok && prepare(&job, &scratch, data, score_name, error) &&
         weigh_columns(&job, importances, error);
    glia_arena_free(&scratch);
    glia_quiet_stop(&quiet);
    glia_arena_free(&owner);
    return ok;
}
