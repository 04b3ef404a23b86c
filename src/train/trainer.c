/* The calls for the user's own loop. */
#include "train/learner.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "train/defaults.h"
#include "train/inherit.h"
#include "train/options.h"
#include "train/targets.h"

#include <float.h>

struct glia_trainer {
    glia_arena arena;
    glia_options options;
    glia_learner learner;
    glia_examples examples;
    size_t forwarded; /* The rows of a forward pass that awaits its backward pass. */
    glia_buffer outputs;
    bool is_plain; /* Rows are short, and encoded as they are. */
};

static bool is_plain(const glia_side *side) {
    return side->scaling.factor == 1 && side->categories == 0 &&
           side->columns <= 2 * (size_t)GLIA_PANEL;
}

static bool start(glia_trainer *trainer, const glia_model *model, const glia_options *options,
                  glia_error *error) {

    const glia_schema *schema = &model->schema;
    trainer->outputs.arena = &trainer->arena;
    trainer->is_plain = is_plain(&schema->inputs) && is_plain(&schema->targets);
    if (!glia_options_accept(&trainer->options, options, GLIA_OPTIONS_DESCENT, "glia_trainer_new",
                             error))
        return false;
    if (!glia_model_check_trainable(model, error))
        return false;
    if (glia_model_is_map(model))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "a map has no gradient; use glia_model_train");
    if (trainer->options.optimizer == GLIA_OPTIMIZER_LBFGS)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "L-BFGS searches over all the rows; use glia_model_train");
    trainer->options.batch = 1; /* So that no optimiser of whole epochs is inherited. */
    return glia_options_inherit(&trainer->options, &model->history, error) &&
           glia_resolve_descent(&trainer->options, schema, error) &&
           glia_learner_start(&trainer->learner, model, &trainer->options, error) &&
           glia_learner_prepare_online(&trainer->learner, 1, error) &&
           glia_bind_floats(&trainer->examples.inputs, &trainer->arena, &schema->inputs, error) &&
           glia_bind_floats(&trainer->examples.targets, &trainer->arena, &schema->targets, error);
}

glia_trainer *glia_trainer_new(glia_model *model, const glia_options *options, glia_error *error) {
    glia_trainer *trainer = GLIA_GIVEN(model, error)
                                ? glia_new_object(model->arena.context, sizeof *trainer, error)
                                : NULL;
    const glia_float_mode callers = glia_float_mode_enter();
    const bool ok = trainer && start(trainer, model, options, error);
    glia_float_mode_set(callers);
    if (ok)
        return trainer;
    glia_trainer_free(trainer);
    return NULL;
}

void glia_trainer_free(glia_trainer *trainer) {
    if (!trainer)
        return;
    glia_learner_stop(&trainer->learner);
    glia_arena_free(&trainer->arena);
}

static bool take_inputs(glia_trainer *trainer, const float *inputs, size_t rows,
                        glia_error *error) {
    if (!GLIA_GIVEN(trainer, error) || !GLIA_GIVEN(inputs, error))
        return false;
    trainer->examples.input_floats = inputs;
    trainer->forwarded = 0;
    const size_t width = trainer->examples.inputs.side->columns;
    const glia_cells cells = glia_cells_of(inputs, GLIA_TYPE_FLOAT, width);
    for (size_t row = 0; row < rows; row++)
        if (glia_row_has_infinity(&cells, row))
            return GLIA_FAIL(error, GLIA_ERROR_DATA,
                             "row %zu has an infinite input; use NaN for a missing value", row + 1);
    return rows > 0 || GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "a batch needs at least one row");
}

static bool take_targets(glia_trainer *trainer, const float *targets, size_t rows,
                         glia_error *error) {
    if (!GLIA_GIVEN(targets, error))
        return false;
    const glia_side *side = trainer->examples.targets.side;
    trainer->examples.target_floats = targets;
    for (size_t row = 0; row < rows; row++)
        for (size_t j = 0; j < side->columns; j++)
            if (!glia_check_target(&trainer->learner.model->schema, &trainer->options, row, j,
                                   (double)*targets++, error))
                return false;
    return true;
}

static bool report_loss(double sum, size_t rows, double *loss, glia_error *error) {
    if (loss)
        *loss = sum / (double)rows;
    return isfinite(sum) || GLIA_FAIL(error, GLIA_ERROR_DIVERGED,
                                      "training diverged: the loss is not finite; lower "
                                      "--learning-rate, or scale the inputs");
}

/* Copies a row, and returns whether all of it lies from `low` to `high`. */
static bool copy_within(float *to, const float *from, size_t count, float low, float high) {
    for (size_t j = 0; j < count; j++) {
        if (!(from[j] >= low && from[j] <= high))
            return false;
        to[j] = from[j];
    }
    return true;
}

/* Numbers that the encoder would leave alone, and that pass every check, skip both: for a small
 * network those take as long as the step. */
static bool take_row(glia_trainer *trainer, const float *inputs, const float *targets,
                     glia_error *error) {
    glia_online *online = &trainer->learner.online;
    glia_tray *tray = online->trays;
    const glia_batch row = {&trainer->examples, 0, 1};
    trainer->forwarded = 0;
    if (trainer->is_plain && inputs && targets &&
        copy_within(tray->inputs.data, inputs, tray->inputs.columns, -FLT_MAX, FLT_MAX) &&
        copy_within(tray->loss.targets.data, targets, tray->loss.targets.columns, 0, 1))
        return true;
    if (!take_inputs(trainer, inputs, 1, error) || !take_targets(trainer, targets, 1, error))
        return false;
    glia_tray_take_inputs(tray, &online->alone, row);
    glia_tray_take_targets(tray, &online->alone, row);
    return true;
}

static bool learn_batch(glia_trainer *trainer, const float *inputs, const float *targets,
                        size_t rows, double *sum, glia_error *error) {
    if (!take_inputs(trainer, inputs, rows, error) ||
        !take_targets(trainer, targets, rows, error) ||
        !glia_learner_prepare(&trainer->learner, rows, error))
        return false;
    *sum = glia_learner_learn(&trainer->learner, (glia_batch){&trainer->examples, 0, rows},
                              trainer->options.learning_rate);
    return true;
}

bool glia_trainer_learn(glia_trainer *trainer, const float *inputs, const float *targets,
                        size_t rows, double *loss, glia_error *error) {
    if (!GLIA_GIVEN(trainer, error))
        return false;
    glia_learner *learner = &trainer->learner;
    const bool is_online = rows == 1 && learner->online.job.stages && !learner->has_gathered;
    double sum = 0;
    const glia_float_mode callers = glia_float_mode_enter();
    const bool ok = is_online ? take_row(trainer, inputs, targets, error)
                              : learn_batch(trainer, inputs, targets, rows, &sum, error);
    if (ok && is_online)
        sum = glia_online_learn_row(&learner->online, trainer->options.learning_rate);
    glia_float_mode_set(callers);
    return ok && report_loss(sum, rows, loss, error);
}

/* Applies the activation that a pass left out for a loss that takes sums. */
static void activate(const glia_learner *learner, glia_matrix logits) {
    const glia_layer *layer = glia_network_output(&learner->model->network);
    if (layer->activation == GLIA_ACTIVATION_SOFTMAX)
        learner->engine.kernels->softmax(&logits);
    else
        learner->engine.kernels->activate(layer->function, logits);
}

const float *glia_trainer_forward(glia_trainer *trainer, const float *inputs, size_t rows,
                                  glia_error *error) {
    if (!take_inputs(trainer, inputs, rows, error))
        return NULL;
    glia_learner *learner = &trainer->learner;
    const size_t size = glia_times(rows, learner->model->schema.targets.features * sizeof(float));
    if (!glia_learner_prepare_whole(learner, rows, error) ||
        !glia_buffer_reserve(&trainer->outputs, size, error))
        return NULL;
    float *outputs = (float *)(void *)trainer->outputs.bytes;
    const glia_float_mode callers = glia_float_mode_enter();
    glia_matrix result = glia_learner_forward(learner, (glia_batch){&trainer->examples, 0, rows});
    const glia_layer_pass *last = glia_pass_last(&learner->desk.pass);
    if (last->raw) {
        /* The loss still needs the logits, and the deltas are not yet in use. */
        memcpy(last->deltas.data, result.data, rows * result.stride * sizeof(float));
        result = last->deltas;
        activate(learner, result);
    }
    glia_matrix_read(result, outputs);
    memset(last->deltas.data, 0, rows * result.stride * sizeof(float));
    glia_float_mode_set(callers);
    trainer->forwarded = rows;
    return outputs;
}

static bool check_forwarded(const glia_trainer *trainer, glia_error *error) {
    return GLIA_GIVEN(trainer, error) &&
           (trainer->forwarded > 0 ||
            GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                      "each backward pass needs its own glia_trainer_forward first"));
}

bool glia_trainer_backward(glia_trainer *trainer, const float *targets, double *loss,
                           glia_error *error) {
    if (!check_forwarded(trainer, error) ||
        !take_targets(trainer, targets, trainer->forwarded, error))
        return false;
    const size_t rows = trainer->forwarded;
    const glia_float_mode callers = glia_float_mode_enter();
    const double sum = glia_desk_score(&trainer->learner.desk,
                                       (glia_batch){&trainer->examples, 0, rows}, 1 / (double)rows);
    if (isfinite(sum))
        glia_learner_gather(&trainer->learner);
    glia_float_mode_set(callers);
    trainer->forwarded = 0;
    return report_loss(sum, rows, loss, error);
}

bool glia_trainer_backward_from(glia_trainer *trainer, const float *output_gradient,
                                glia_error *error) {
    if (!check_forwarded(trainer, error) || !GLIA_GIVEN(output_gradient, error))
        return false;
    glia_learner *learner = &trainer->learner;
    glia_layer_pass *last = glia_pass_last(&learner->desk.pass);
    for (size_t i = 0; i < last->out.rows * last->out.columns; i++)
        if (!isfinite(output_gradient[i]))
            return GLIA_FAIL(error, GLIA_ERROR_DIVERGED,
                             "training diverged: output_gradient[%zu] is not finite", i);
    const glia_float_mode callers = glia_float_mode_enter();
    if (last->raw)
        activate(learner, last->out);
    last->raw = false;
    glia_matrix_write(last->deltas, output_gradient);
    learner->engine.kernels->derive(glia_network_output(&learner->model->network)->function,
                                    last->out, last->deltas);
    glia_learner_gather(learner);
    glia_float_mode_set(callers);
    trainer->forwarded = 0;
    return true;
}

static bool check_gathered(const glia_trainer *trainer, glia_error *error) {
    return GLIA_GIVEN(trainer, error) &&
           (trainer->learner.has_gathered ||
            GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                      "there is no gradient; run a backward pass first"));
}

bool glia_trainer_get_gradient(const glia_trainer *trainer, size_t layer, float *weights,
                               float *biases, glia_error *error) {
    return check_gathered(trainer, error) &&
           glia_network_read(&trainer->learner.model->network, trainer->learner.gradient, layer,
                             weights, biases, error);
}

bool glia_trainer_step(glia_trainer *trainer, glia_error *error) {
    if (!check_gathered(trainer, error))
        return false;
    const glia_float_mode callers = glia_float_mode_enter();
    glia_learner_step(&trainer->learner, trainer->options.learning_rate);
    glia_float_mode_set(callers);
    trainer->forwarded = 0;
    return true;
}

bool glia_trainer_set_learning_rate(glia_trainer *trainer, double rate, glia_error *error) {
    if (!GLIA_GIVEN(trainer, error))
        return false;
    if (!isfinite(rate) || rate < 0)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "the learning rate must be 0 or more, not %g",
                         rate);
    trainer->options.learning_rate = rate;
    return true;
}
