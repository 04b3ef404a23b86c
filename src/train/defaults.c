#include "train/defaults.h"

#include "base/error.h"
#include "base/memory.h"

/* Fails if an option is set that means something only with another choice. */
static bool needs(bool is_set, bool holds, const char *name, const char *choice,
                  glia_error *error) {
    return !is_set || holds ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--%s applies only with %s", name, choice);
}

bool glia_resolve_start(glia_options *options, glia_error *error) {
    const bool has_range = !isnan(options->init_range);
    glia_default_count(&options->seed, 0);
    if (options->init == GLIA_INIT_AUTO && has_range)
        options->init = GLIA_INIT_UNIFORM;
    if (options->init == GLIA_INIT_UNIFORM)
        glia_default_real(&options->init_range, 0.05);
    return needs(has_range, options->init == GLIA_INIT_UNIFORM, "init-range", "--init uniform",
                 error);
}

static bool resolve_loss(glia_options *options, glia_activation output, glia_error *error) {
    const bool has_delta = !isnan(options->huber_delta);
    if (options->loss == GLIA_LOSS_AUTO)
        options->loss = has_delta                ? GLIA_LOSS_HUBER
                        : output == GLIA_SOFTMAX ? GLIA_LOSS_CATEGORICAL
                        : output == GLIA_SIGMOID ? GLIA_LOSS_BINARY
                                                 : GLIA_LOSS_SQUARED;
    const glia_loss loss = options->loss;
    if (loss == GLIA_LOSS_HUBER)
        glia_default_real(&options->huber_delta, 1);
    return needs(has_delta, loss == GLIA_LOSS_HUBER, "huber-delta", "--loss huber", error) &&
           needs(loss == GLIA_LOSS_BINARY, output == GLIA_SIGMOID, "loss binary",
                 "a sigmoid output layer", error) &&
           needs(loss == GLIA_LOSS_CATEGORICAL, output == GLIA_SOFTMAX, "loss categorical",
                 "a softmax output layer", error);
}

static bool resolve_optimizer(glia_options *options, glia_error *error) {
    const bool has_momentum = !isnan(options->momentum);
    if (options->optimizer == GLIA_OPTIMIZER_AUTO)
        options->optimizer = has_momentum ? GLIA_MOMENTUM : GLIA_ADAMW;
    const bool adam = options->optimizer == GLIA_ADAM || options->optimizer == GLIA_ADAMW;
    const char *adams = "--optimizer adam or adamw";
    if (!needs(has_momentum, !adam, "momentum", "--optimizer sgd or momentum", error) ||
        !needs(!isnan(options->beta1), adam, "beta1", adams, error) ||
        !needs(!isnan(options->beta2), adam, "beta2", adams, error) ||
        !needs(!isnan(options->epsilon), adam, "epsilon", adams, error))
        return false;
    glia_default_real(&options->learning_rate, adam ? 0.003 : 0.01);
    glia_default_real(&options->weight_decay, options->optimizer == GLIA_ADAMW ? 0.05 : 0);
    if (options->optimizer == GLIA_MOMENTUM)
        glia_default_real(&options->momentum, 0.9);
    if (adam) {
        glia_default_real(&options->beta1, 0.9);
        glia_default_real(&options->beta2, 0.999);
        glia_default_real(&options->epsilon, 1e-8);
    }
    return true;
}

bool glia_resolve_descent(glia_options *options, glia_activation output, glia_error *error) {
    glia_default_count(&options->seed, 0);
    return resolve_loss(options, output, error) && resolve_optimizer(options, error);
}

/* Sixty epochs; more where that would be few steps, and fewer where it would be millions of rows.
 */
static size_t usual_epochs(size_t rows, size_t batch) {
    enum { USUAL = 60, FEWEST = 3, FEWEST_STEPS = 500, MOST_ROWS = 3000000 };
    const size_t affordable = glia_max(FEWEST, glia_min(USUAL, MOST_ROWS / rows));
    return glia_max(affordable, FEWEST_STEPS / glia_divide_up(rows, batch));
}

static bool resolve_validation(glia_options *options, size_t rows, bool has_end,
                               glia_error *error) {
    enum { FEWEST_ROWS = 200, MOST_HELD_OUT = 20000 };
    const bool has_patience = options->patience != GLIA_AUTO;
    if (options->validation_data && !isnan(options->validation))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "give --validation or --validation-data, not both");
    if (!options->validation_data)
        glia_default_real(&options->validation, has_patience || (!has_end && rows >= FEWEST_ROWS)
                                                    ? fmin(0.15, MOST_HELD_OUT / (double)rows)
                                                    : 0);
    const bool validates = options->validation_data || options->validation > 0;
    if (validates)
        glia_default_count(&options->patience, glia_max(10, options->epochs / 3));
    return needs(has_patience, validates, "patience", "validation rows", error);
}

/* A run that ends on a threshold has no known length to spread a cycle over. */
static bool resolve_schedule(glia_options *options, bool open_ended, glia_error *error) {
    const bool has_period = options->step_epochs != GLIA_AUTO;
    const bool has_factor = !isnan(options->step_factor);
    if (options->schedule == GLIA_SCHEDULE_AUTO)
        options->schedule = has_period || has_factor ? GLIA_SCHEDULE_STEP
                            : open_ended             ? GLIA_SCHEDULE_CONSTANT
                                                     : GLIA_SCHEDULE_ONE_CYCLE;
    const bool steps = options->schedule == GLIA_SCHEDULE_STEP;
    if (steps) {
        glia_default_count(&options->step_epochs, glia_max(1, glia_divide_up(options->epochs, 3)));
        glia_default_real(&options->step_factor, 0.1);
    }
    return needs(has_period, steps, "step-epochs", "--schedule step", error) &&
           needs(has_factor, steps, "step-factor", "--schedule step", error);
}

bool glia_resolve_loop(glia_options *options, size_t rows, glia_error *error) {
    const bool open_ended = !isnan(options->stop_loss) || !isnan(options->min_change);
    const bool has_end = open_ended || options->epochs != GLIA_AUTO;
    if (!needs(options->checkpoint_every != GLIA_AUTO, options->checkpoint, "checkpoint-every",
               "--checkpoint", error))
        return false;
    glia_default_count(&options->checkpoint_every, 1);
    glia_default_count(&options->batch, rows < 3000 ? 32 : 128);
    glia_default_count(&options->epochs,
                       usual_epochs(rows, options->batch) * (open_ended ? 10 : 1));
    if (options->shuffle == GLIA_SWITCH_AUTO)
        options->shuffle = GLIA_YES;
    return resolve_validation(options, rows, has_end, error) &&
           resolve_schedule(options, open_ended, error);
}
