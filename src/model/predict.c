#include "model/predict.h"

#include "base/float_mode.h"
#include "base/number.h"
#include "data/decode.h"
#include "data/surprises.h"
#include "layers/map.h"
#include "model/batches.h"
#include "model/widen.h"

typedef struct prediction_job {
    glia_prediction_set *set;
    double *values;
    const char **labels;
    float *probabilities, *decisions;
    double *class_values; /* Each class's label as a number, or NaN. */
    bool *overflowed;     /* For each row. */
    double *errors;
    glia_place *places;
    const glia_network *network;
    glia_binding inputs;
} prediction_job;

static void decode_targets(const prediction_job *job, size_t row, const float *outputs) {
    const glia_side *targets = &job->set->schema->targets;
    const double *class_values = job->class_values;
    for (size_t i = 0; i < targets->field_count; i++) {
        const glia_field *field = &targets->fields[i];
        const size_t at = row * targets->columns + field->first_column;
        if (field->categories.count == 0) {
            for (size_t j = 0; j < field->columns; j++)
                job->values[at + j] = glia_decode_number(targets, field, outputs, j);
            continue;
        }
        const size_t index = glia_decode_class(targets, field, outputs);
        job->set->classes[at] = (uint32_t)index;
        job->labels[at] = glia_dictionary_words(&field->categories)[index];
        job->values[at] = class_values[index];
        class_values += field->categories.count;
    }
    if (job->probabilities)
        glia_decode_row(job->set->schema, outputs, job->probabilities + row * targets->categories);
}

static void decode_batch(void *user, size_t first, glia_matrix outputs) {
    const prediction_job *job = user;
    for (size_t row = first; row < first + outputs.rows; row++) {
        const float *output = glia_matrix_row(outputs, row - first);
        int overflowed = 0;
        for (size_t j = 0; j < outputs.columns; j++)
            overflowed |= !isfinite(output[j]);
        job->overflowed[row] = overflowed;
        if (job->errors)
            job->errors[row] = glia_reconstruction_error(&job->inputs, NULL, row, output);
        if (job->places)
            job->places[row] =
                glia_map_place(job->network->layers, job->network->parameters, output);
        if (job->values)
            decode_targets(job, row, output);
    }
}

static bool prepare_classes(prediction_job *job, size_t rows, bool with_probabilities,
                            glia_error *error) {
    glia_arena *arena = &job->set->arena;
    const glia_side *targets = &job->set->schema->targets;
    const size_t count = glia_times(rows, targets->columns);
    job->labels = glia_allocate(arena, count, sizeof *job->labels, error);
    job->set->classes = glia_allocate(arena, count, sizeof(uint32_t), error);
    double *value = job->class_values =
        glia_allocate(arena, targets->categories, sizeof *value, error);
    if (with_probabilities)
        job->probabilities =
            glia_allocate(arena, glia_times(rows, targets->categories), sizeof(float), error);
    if (!job->labels || !job->set->classes || !value || (with_probabilities && !job->probabilities))
        return false;
    for (size_t i = 0; i < targets->field_count; i++) {
        const glia_dictionary *classes = &targets->fields[i].categories;
        for (size_t k = 0; k < classes->count; k++, value++)
            if (!glia_parse_number(glia_span_of(glia_dictionary_words(classes)[k]), value))
                *value = NAN;
    }
    return true;
}

/* Nearly dependent columns get large weights that cancel, and would leave only a float's rounding.
 */
static bool needs_doubles(const glia_model *model) {
    const glia_network *network = &model->network;
    bool is_large = false;
    if (network->layer_count > 1 || model->schema.task != GLIA_TASK_REGRESSION ||
        model->schema.output != GLIA_ACTIVATION_IDENTITY || !network->layers->kind->is_affine)
        return false;
    for (size_t i = 0; i < network->size; i++)
        is_large |= fabsf(network->parameters[i]) > 10;
    return is_large;
}

static bool run_in_doubles(const prediction_job *job, glia_arena *scratch, const glia_model *model,
                           size_t rows, glia_error *error) {
    const glia_tensor *tensors = model->network.layers->tensors;
    const float *parameters = model->network.parameters;
    const glia_side *targets = &model->schema.targets;
    double *features = glia_allocate(scratch, tensors[GLIA_WEIGHTS].rows, sizeof *features, error);
    for (size_t row = 0; features && row < rows; row++) {
        glia_encode_exactly(&job->inputs, row, features);
        for (size_t k = 0; k < targets->columns; k++) {
            double sum = (double)parameters[glia_tensor_index(tensors[GLIA_BIASES], 0, k)];
            for (size_t j = 0; j < tensors[GLIA_WEIGHTS].rows; j++)
                sum += features[j] *
                       (double)parameters[glia_tensor_index(tensors[GLIA_WEIGHTS], j, k)];
            job->values[row * targets->columns + k] = glia_decoded(targets, k, sum);
        }
    }
    return features != NULL;
}

static bool run_model(prediction_job *job, glia_arena *scratch, const glia_model *model,
                      const glia_data *data, glia_error *error) {
    glia_engine engine = {0};
    glia_batches batches;
    job->overflowed = glia_allocate(scratch, data->rows, sizeof(bool), error);
    model = job->overflowed ? glia_model_widen(model, data, scratch, error) : NULL;
    if (!model ||
        !glia_bind(&job->inputs, scratch, &model->schema, &model->schema.inputs, data,
                   GLIA_NOTE_UNKNOWN, error) ||
        !glia_note_surprises(scratch, &job->inputs, data, error) ||
        !glia_engine_start(&engine, scratch, error) ||
        !glia_batches_new(&batches, scratch, &engine, model, &job->inputs, error))
        return false;
    batches.decisions = job->decisions;
    glia_batches_run(&batches, &job->inputs, NULL, data->rows, decode_batch, job);
    glia_engine_stop(&engine);
    for (size_t row = 0; row < data->rows; row++)
        if (job->overflowed[row])
            return GLIA_FAIL(error, GLIA_ERROR_DATA,
                             "%s: row %zu has a value so far from the training data that the "
                             "network overflows",
                             data->name, row + 1);
    return batches.sparse.starts || !needs_doubles(model) ||
           run_in_doubles(job, scratch, model, data->rows, error);
}

static bool check_probabilities(const glia_model *model, glia_error *error) {
    return glia_schema_has_probabilities(&model->schema) ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "the model has no probabilities, as %s",
                     model->schema.task != GLIA_TASK_CLASSIFICATION ? "it predicts no classes"
                     : strcmp(model->kind, "svm") == 0
                         ? "it was trained without --probabilities"
                         : "its output is not softmax, sigmoid or tanh");
}

static bool prepare_decisions(prediction_job *job, size_t rows, glia_error *error) {
    const size_t count = glia_model_decision_count(job->set->model);
    if (count == 0)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "only an SVM or step units that predict classes have decision values");
    job->decisions = glia_allocate(&job->set->arena, glia_times(rows, count), sizeof(float), error);
    return job->decisions != NULL;
}

static bool prepare(prediction_job *job, size_t rows, glia_wish wish, glia_error *error) {
    glia_arena *arena = &job->set->arena;
    const glia_schema *schema = job->set->schema;
    const bool is_map = job->network->layers->kind == &glia_map_layer;
    job->errors = schema->mirrors ? glia_allocate(arena, rows, sizeof *job->errors, error) : NULL;
    job->places = is_map ? glia_allocate(arena, rows, sizeof *job->places, error) : NULL;
    if ((schema->mirrors && !job->errors) || (is_map && !job->places))
        return false;
    if (wish == GLIA_WISH_NO_VALUES)
        return true;
    job->values =
        glia_allocate(arena, glia_times(rows, schema->targets.columns), sizeof(double), error);
    const bool with_probabilities =
        wish != GLIA_WISH_VALUES && glia_schema_has_probabilities(schema);
    return job->values && (wish != GLIA_WISH_DECISIONS || prepare_decisions(job, rows, error)) &&
           (!schema->targets.categories || prepare_classes(job, rows, with_probabilities, error));
}

glia_predictions *glia_predict(const glia_model *model, const glia_data *data, glia_wish wish,
                               glia_error *error) {
    if (!GLIA_GIVEN(model, error) || !GLIA_GIVEN(data, error) ||
        (wish == GLIA_WISH_PROBABILITIES && !check_probabilities(model, error)))
        return NULL;
    glia_arena scratch = {.context = model->arena.context};
    prediction_job job = {.set = glia_new_object(scratch.context, sizeof *job.set, error)};
    if (!job.set)
        return NULL;
    const glia_side *targets = &model->schema.targets;
    job.set->model = model;
    job.set->schema = &model->schema;
    job.set->has_clusters = glia_model_is_map(model) &&
                            glia_map_has_clusters(model->network.layers, model->network.parameters);
    job.network = &model->network;
    const glia_float_mode callers = glia_float_mode_enter();
    const bool ok =
        prepare(&job, data->rows, wish, error) && run_model(&job, &scratch, model, data, error);
    glia_float_mode_set(callers);
    glia_arena_free(&scratch);
    job.set->shown = (glia_predictions){
        data->rows,   targets->columns,    job.values,
        job.labels,   targets->categories, job.probabilities,
        job.errors,   job.places,          job.decisions ? glia_model_decision_count(model) : 0,
        job.decisions};
    if (ok)
        return &job.set->shown;
    glia_arena_free(&job.set->arena);
    return NULL;
}

glia_predictions *glia_model_predict(const glia_model *model, const glia_data *data,
                                     glia_error *error) {
    return glia_predict(model, data, GLIA_WISH_VALUES, error);
}

glia_predictions *glia_model_predict_probabilities(const glia_model *model, const glia_data *data,
                                                   glia_error *error) {
    return glia_predict(model, data, GLIA_WISH_PROBABILITIES, error);
}

glia_predictions *glia_model_predict_decisions(const glia_model *model, const glia_data *data,
                                               glia_error *error) {
    return glia_predict(model, data, GLIA_WISH_DECISIONS, error);
}

void glia_predictions_free(glia_predictions *predictions) {
    glia_free_shown(predictions, offsetof(glia_prediction_set, shown));
}
