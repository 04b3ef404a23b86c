/* Scoring a model on a data set. */
#include "evaluate/metrics.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "data/binding.h"
#include "model/predict.h"

typedef struct score_set {
    glia_arena arena;
    glia_scores shown;
} score_set;

typedef struct evaluation {
    const glia_prediction_set *predictions;
    glia_binding targets;
    double *actual, *predicted; /* Room for one target's column. */
} evaluation;

static bool score_target(glia_scores *scores, glia_arena *arena, const evaluation *job,
                         const glia_run *run, size_t offset, glia_error *error) {
    const glia_predictions *shown = &job->predictions->shown;
    const size_t target = run->first_column + offset;
    for (size_t row = 0; row < shown->rows; row++) {
        const size_t at = row * shown->targets + target;
        job->actual[row] = glia_cell(&run->cells, row, offset);
        job->predicted[row] = run->categorical ? job->predictions->classes[at] : shown->values[at];
    }
    if (!run->categorical) {
        *scores = glia_score_numbers(job->actual, job->predicted, shown->rows);
        return true;
    }
    /* Several targets all have two classes. */
    const glia_dictionary *classes = &run->categorical->categories;
    const glia_class_results results = {
        .rows = shown->rows,
        .classes = classes->count,
        .labels = glia_dictionary_words(classes),
        .actual = job->actual,
        .predicted = job->predicted,
        .probabilities =
            shown->probabilities ? shown->probabilities + target * classes->count : NULL,
        .stride = shown->classes};
    return glia_score_classes(scores, arena, &results, error);
}

/* The share of rows whose classes are all right, as far as they are known. */
static double accuracy_by_row(const evaluation *job) {
    const glia_predictions *shown = &job->predictions->shown;
    double right = 0;
    double rows = 0;
    for (size_t row = 0; row < shown->rows; row++) {
        size_t known = 0;
        size_t hits = 0;
        for (size_t i = 0; i < shown->targets; i++) {
            const double actual = glia_cell(&job->targets.runs[i].cells, row, 0);
            known += isnan(actual) ? 0 : 1;
            hits += actual == job->predictions->classes[row * shown->targets + i];
        }
        rows += known > 0;
        right += known > 0 && hits == known;
    }
    return right / rows;
}

static bool score_targets(score_set *set, glia_arena *scratch, evaluation *job,
                          const glia_data *data, glia_error *error) {
    const size_t count = job->predictions->shown.targets;
    glia_scores *each = glia_allocate(&set->arena, count, sizeof *each, error);
    job->actual = glia_allocate(scratch, data->rows, sizeof(double), error);
    job->predicted = glia_allocate(scratch, data->rows, sizeof(double), error);
    if (!each || !job->actual || !job->predicted)
        return false;
    for (const glia_run *run = job->targets.runs; run < job->targets.runs + job->targets.run_count;
         run++)
        for (size_t j = 0; j < run->cells.columns; j++)
            if (!score_target(&each[run->first_column + j], &set->arena, job, run, j, error))
                return false;
    set->shown = count == 1 ? each[0] : glia_average_scores(each, count);
    if (count > 1 && job->predictions->classes) {
        set->shown.accuracy = accuracy_by_row(job);
        set->shown.baseline_accuracy = NAN;
    }
    set->shown.target_count = count;
    set->shown.targets = each;
    if (set->shown.rows == 0)
        return GLIA_FAIL(error, GLIA_ERROR_DATA, "%s has no row with a target to score",
                         data->name);
    if (set->shown.rows < data->rows)
        glia_note(scratch->context, "%s: leaving out %zu row%s whose target is missing", data->name,
                  data->rows - set->shown.rows, glia_plural(data->rows - set->shown.rows));
    return true;
}

/* For a model without targets. */
static bool score_rows(score_set *set, const glia_predictions *predictions, const glia_data *data,
                       glia_error *error) {
    double sum = 0;
    set->shown = glia_no_scores();
    for (size_t row = 0; row < data->rows; row++) {
        const double own = predictions->errors
                               ? predictions->errors[row]
                               : predictions->values && predictions->values[row] < 0;
        sum += isnan(own) ? 0 : own;
        set->shown.rows += isnan(own) ? 0 : 1;
    }
    if (predictions->errors)
        set->shown.reconstruction_error = sum / (double)set->shown.rows;
    if (predictions->values)
        set->shown.outliers = sum / (double)set->shown.rows;
    return set->shown.rows > 0 ||
           GLIA_FAIL(error, GLIA_ERROR_DATA, "%s has no row to score", data->name);
}

static bool score(score_set *set, glia_arena *scratch, const glia_model *model,
                  const glia_data *data, bool ranks, glia_error *error) {
    const glia_schema *schema = &model->schema;
    const bool has_targets = glia_schema_has_targets(schema);
    const glia_wish wish =
        ranks && glia_schema_has_probabilities(schema) ? GLIA_WISH_PROBABILITIES : GLIA_WISH_VALUES;
    evaluation job = {0};
    if (schema->task == GLIA_TASK_RECONSTRUCTION && !schema->mirrors)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "a decoder has no targets to be scored on; score its autoencoder");
    if (has_targets &&
        !glia_bind(&job.targets, scratch, schema, &schema->targets, data, GLIA_NOTE_UNKNOWN, error))
        return false;
    glia_predictions *predictions = glia_predict(
        model, data,
        has_targets || schema->task == GLIA_TASK_ONE_CLASS ? wish : GLIA_WISH_NO_VALUES, error);
    if (!predictions)
        return false;
    job.predictions = glia_prediction_set_of(predictions);
    const bool ok = has_targets ? score_targets(set, scratch, &job, data, error)
                                : score_rows(set, predictions, data, error);
    if (predictions->places)
        glia_score_places(&model->network.layers->setting.grid, predictions,
                          &set->shown.quantization_error, &set->shown.topographic_error);
    glia_predictions_free(predictions);
    return ok;
}

glia_scores *glia_evaluate(const glia_model *model, const glia_data *data, bool ranks,
                           glia_error *error) {
    if (!GLIA_GIVEN(model, error) || !GLIA_GIVEN(data, error))
        return NULL;
    glia_arena scratch = {.context = model->arena.context};
    score_set *set = glia_new_object(scratch.context, sizeof *set, error);
    if (!set)
        return NULL;
    const glia_float_mode callers = glia_float_mode_enter();
    const bool ok = score(set, &scratch, model, data, ranks, error);
    glia_float_mode_set(callers);
    glia_arena_free(&scratch);
    if (ok)
        return &set->shown;
    glia_arena_free(&set->arena);
    return NULL;
}

glia_scores *glia_model_evaluate(const glia_model *model, const glia_data *data,
                                 glia_error *error) {
    return glia_evaluate(model, data, true, error);
}

void glia_scores_free(glia_scores *scores) {
    glia_free_shown(scores, offsetof(score_set, shown));
}
