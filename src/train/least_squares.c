#include "train/least_squares.h"

#include "base/bounds.h"
#include "base/error.h"
#include "train/defaults.h"
#include "train/ridge.h"

/* With one target, the encoder's doubles take up what the floats round off. The coefficients then
 * keep all their digits, which an intercept far from the data needs. */
static void keep_digits(glia_model *model, const glia_ridge *ridge) {
    const double bias = glia_ridge_bias(ridge, 0);
    glia_side *inputs = &model->schema.inputs;
    const glia_scaling target = model->schema.targets.scaling;
    for (size_t column = 0; column < inputs->columns; column++) {
        const glia_field *field = glia_side_field(inputs, column);
        const double weight = ridge->weights[field->first_feature + column - field->first_column];
        if (field->categories.count == 0 && (float)weight != 0 && model->schema.shape.rank == 0)
            inputs->scaling.scale[column] *= weight / (double)(float)weight;
    }
    if (target.scale[0] != 0)
        target.centre[0] += (bias - (double)(float)bias) / target.scale[0];
    glia_side_settle(inputs);
    glia_side_settle(&model->schema.targets);
}

static bool run(glia_training *training, glia_arena *scratch, const glia_engine *engine,
                glia_error *error) {
    const glia_network *network = &training->model->network;
    glia_moments moments;
    glia_ridge ridge = {.moments = &moments,
                        .penalty = glia_examples_penalty(&training->examples, &training->options),
                        .tolerance = GLIA_LEAST_VARIANCE};
    bool is_whole = true;
    double spread = 0;
    if (!glia_moments_start(&moments, scratch, engine, &training->examples, 0, true, error))
        return false;
    for (size_t place = 0; is_whole && place < training->examples.count; place++) {
        glia_moments_add(&moments, place, NULL);
        is_whole = glia_ridge_report(training, &moments, place + 1, 1);
    }
    glia_moments_finish(&moments);
    for (size_t j = 0; j < moments.size; j++)
        spread += *glia_gram_at(&moments.products, j, j);
    if (!glia_ridge_solve(&ridge, scratch, &moments.products, error))
        return false;
    glia_ridge_store(&ridge, network->layers, network->parameters, 1, 0);
    if (!isfinite((float)sqrt(spread)) ||
        !engine->kernels->all_finite(network->parameters, network->size))
        return glia_fail_unscaled(training, error);
    if (moments.size == moments.inputs + 1 && !glia_is_textbook(&training->options))
        keep_digits(training->model, &ridge);
    glia_note_dependence(&ridge.factor, &training->model->schema.inputs, training->data);
    return glia_record_solution(training, ridge.loss,
                                is_whole ? GLIA_STOP_CONVERGED : GLIA_STOP_CALLBACK, error);
}

bool glia_solve_least_squares(glia_training *training, glia_error *error) {
    const glia_schema *schema = &training->model->schema;
    const size_t size = schema->inputs.features + schema->targets.features;
    if (size > GLIA_MAX_SOLVED_COLUMNS)
        return GLIA_FAIL(
            error, GLIA_ERROR_LIMIT,
            "least squares takes at most %d encoded columns, not %zu; use --solver lbfgs",
            GLIA_MAX_SOLVED_COLUMNS, size);
    glia_arena scratch = {.context = training->model->arena.context};
    glia_engine engine = {0};

    const bool ok =
        glia_engine_start(&engine, &scratch, error) && run(training, &scratch, &engine, error);
    glia_engine_stop(&engine);
    glia_arena_free(&scratch);
    return ok;
}
