#include "train/defaults.h"

#include "base/error.h"
#include "base/memory.h"

bool glia_option_needs(bool is_set, bool holds, const char *name, const char *choice,
                       glia_error *error) {
    return !is_set || holds ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--%s applies only with %s", name, choice);
}

bool glia_resolve_start(glia_options *options, glia_error *error) {
    const bool has_range = !isnan(options->init_range);
    glia_default_count(&options->seed, 0);
    if (options->init == GLIA_INIT_AUTO && (has_range || glia_is_textbook(options)))
        options->init = GLIA_INIT_UNIFORM;
    if (options->init == GLIA_INIT_UNIFORM)
        glia_default_real(&options->init_range, 0.05);
    return glia_option_needs(options->init > GLIA_INIT_ZERO, false, "init on rows",
                             "--model rbf or som", error) &&
           glia_option_needs(has_range, options->init == GLIA_INIT_UNIFORM, "init-range",
                             "--init uniform", error);
}

static glia_loss usual_loss(const glia_options *options, glia_activation output) {
    if (!isnan(options->huber_delta))
        return GLIA_LOSS_HUBER;
    if (!isnan(options->tube))
        return GLIA_LOSS_TUBE;
    if (output == GLIA_ACTIVATION_SOFTMAX)
        return GLIA_LOSS_CATEGORICAL;
    return output == GLIA_ACTIVATION_SIGMOID && !glia_is_textbook(options) ? GLIA_LOSS_BINARY
                                                                           : GLIA_LOSS_SQUARED;
}

static bool resolve_loss(glia_options *options, const glia_schema *schema, glia_error *error) {
    const glia_activation output = schema->output;
    const bool has_delta = !isnan(options->huber_delta);
    const bool has_rivals =
        schema->task == GLIA_TASK_CLASSIFICATION && schema->targets.fields->features > 1;
    if (options->loss == GLIA_LOSS_AUTO)
        options->loss = usual_loss(options, output);
    const glia_loss loss = options->loss;
    if (loss == GLIA_LOSS_HUBER)
        glia_default_real(&options->huber_delta, 1);
    if (!glia_option_needs(!isnan(options->tube), loss == GLIA_LOSS_TUBE, "tube", "--loss tube",
                           error))
        return false;
    if (loss == GLIA_LOSS_TUBE)
        glia_default_real(&options->tube, 0.1);
    return glia_option_needs(loss == GLIA_LOSS_HINGE, output == GLIA_ACTIVATION_BIPOLAR_STEP,
                             "loss hinge", "--output step", error) &&
           glia_option_needs(has_delta, loss == GLIA_LOSS_HUBER, "huber-delta", "--loss huber",
                             error) &&
           glia_option_needs(loss == GLIA_LOSS_BINARY,
                             output == GLIA_ACTIVATION_SIGMOID ||
                                 (output == GLIA_ACTIVATION_SOFTMAX && has_rivals),
                             "loss binary", "a sigmoid output layer", error) &&
           glia_option_needs(loss == GLIA_LOSS_CATEGORICAL, output == GLIA_ACTIVATION_SOFTMAX,
                             "loss categorical", "a softmax output layer", error) &&
           glia_option_needs(loss == GLIA_LOSS_WIDROW_HOFF || loss == GLIA_LOSS_HEBB,
                             output == GLIA_ACTIVATION_BIPOLAR_STEP,
                             loss == GLIA_LOSS_HEBB ? "loss hebb" : "loss widrow-hoff",
                             "--output step", error) &&
           glia_option_needs(loss == GLIA_LOSS_WINNER, glia_is_step(output) && has_rivals,
                             "loss winner", "step outputs for more than two classes", error);
}

/* Each optimiser's default for each setting; NaN where it has no such setting. */
typedef struct habits {
    double rate, momentum, beta1, beta2, epsilon, weight_decay;
} habits;

static const habits habits_of[] = {[GLIA_OPTIMIZER_SGD] = {0.01, NAN, NAN, NAN, NAN, 0},
                                   [GLIA_OPTIMIZER_MOMENTUM] = {0.01, 0.9, NAN, NAN, NAN, 0},
                                   [GLIA_OPTIMIZER_NESTEROV] = {0.01, 0.9, NAN, NAN, NAN, 0},
                                   [GLIA_OPTIMIZER_RMSPROP] = {0.001, NAN, NAN, 0.9, 1e-8, 0},
                                   [GLIA_OPTIMIZER_ADAM] = {0.003, NAN, 0.9, 0.999, 1e-8, 0},
                                   [GLIA_OPTIMIZER_ADAMW] = {0.003, NAN, 0.9, 0.999, 1e-8, 0.05},
                                   [GLIA_OPTIMIZER_RPROP] = {0.01, NAN, NAN, NAN, NAN, 0},
                                   [GLIA_OPTIMIZER_LBFGS] = {NAN, NAN, NAN, NAN, NAN, 0}};

static bool settle(double *option, double usual, const char *name, const char *optimizers,
                   glia_error *error) {
    const bool is_set = !isnan(*option);
    glia_default_real(option, usual);
    return glia_option_needs(is_set, !isnan(usual), name, optimizers, error);
}

static bool resolve_optimizer(glia_options *options, glia_error *error) {
    const bool has_momentum = !isnan(options->momentum);
    if (options->optimizer == GLIA_OPTIMIZER_AUTO)
        options->optimizer = has_momentum                ? GLIA_OPTIMIZER_MOMENTUM
                             : glia_is_textbook(options) ? GLIA_OPTIMIZER_SGD
                                                         : GLIA_OPTIMIZER_ADAMW;
    const habits usual = habits_of[options->optimizer];
    const char *squaring = "--optimizer adam, adamw or rmsprop";
    if (glia_is_textbook(options) && options->optimizer == GLIA_OPTIMIZER_SGD)
        glia_default_real(&options->learning_rate, 0.5);
    glia_default_real(&options->weight_decay, glia_is_textbook(options) ? 0 : usual.weight_decay);
    return settle(&options->learning_rate, usual.rate, "learning-rate",
                  "an optimiser other than lbfgs, which finds its own steps", error) &&
           (options->optimizer == GLIA_OPTIMIZER_SGD ||
            settle(&options->momentum, usual.momentum, "momentum",
                   "--optimizer sgd, momentum or nesterov", error)) &&
           settle(&options->beta1, usual.beta1, "beta1", "--optimizer adam or adamw", error) &&
           settle(&options->beta2, usual.beta2, "beta2", squaring, error) &&
           settle(&options->epsilon, usual.epsilon, "epsilon", squaring, error);
}

bool glia_resolve_descent(glia_options *options, const glia_schema *schema, glia_error *error) {
    glia_default_count(&options->seed, 0);
    return resolve_loss(options, schema, error) && resolve_optimizer(options, error);
}

/* Sixty epochs; more where that would be few steps, and fewer where it would be millions of rows.
 * Plain descent from small weights is slow to leave them. */
static size_t usual_epochs(const glia_options *options, size_t rows) {
    enum { USUAL = 60, FEWEST = 3, MOST_ROWS = 3000000 };
    if (glia_takes_all_rows(options))
        return glia_max(100, glia_min(1000, 10 * (size_t)MOST_ROWS / rows));
    const size_t fewest_steps = glia_is_textbook(options) ? 20000 : 500;
    const size_t affordable = glia_max(FEWEST, glia_min(USUAL, MOST_ROWS / rows));
    return glia_max(affordable, fewest_steps / glia_divide_up(rows, options->batch));
}

static bool resolve_validation(glia_options *options, size_t rows, bool has_end,
                               glia_error *error) {
    enum { FEWEST_ROWS = 200, MOST_HELD_OUT = 20000 };
    const bool has_patience = options->patience != GLIA_AUTO;
    if (options->validation_data && !isnan(options->validation))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "give --validation or --validation-data, not both");
    if (!options->validation_data)
        glia_default_real(&options->validation, has_patience ||
                                                        (options->refit == GLIA_YES && rows > 1) ||
                                                        (!has_end && rows >= FEWEST_ROWS)
                                                    ? fmin(options->refit == GLIA_YES ? 0.2 : 0.15,
                                                           MOST_HELD_OUT / (double)rows)
                                                    : 0);
    if (!glia_option_needs(options->refit == GLIA_YES, !options->validation_data, "refit",
                           "--validation", error))
        return false;
    const bool validates = options->validation_data || options->validation > 0;
    if (validates)
        glia_default_count(&options->patience, glia_max(10, options->epochs / 3));
    return glia_option_needs(has_patience, validates, "patience", "validation rows", error);
}

static bool resolve_schedule(glia_options *options, bool is_steady, glia_error *error) {
    const bool has_period = options->step_epochs != GLIA_AUTO;
    const bool has_factor = !isnan(options->step_factor);
    if (options->schedule == GLIA_SCHEDULE_AUTO)
        options->schedule = has_period || has_factor ? GLIA_SCHEDULE_STEP
                            : is_steady              ? GLIA_SCHEDULE_CONSTANT
                                                     : GLIA_SCHEDULE_ONE_CYCLE;
    const bool steps = options->schedule == GLIA_SCHEDULE_STEP;
    if (steps) {
        glia_default_count(&options->step_epochs, glia_max(1, glia_divide_up(options->epochs, 3)));
        glia_default_real(&options->step_factor, 0.1);
    }
    return glia_option_needs(has_period, steps, "step-epochs", "--schedule step", error) &&
           glia_option_needs(has_factor, steps, "step-factor", "--schedule step", error);
}

static bool resolve_batch(glia_options *options, size_t rows, glia_error *error) {
    const bool whole = glia_takes_all_rows(options);
    const bool textbook = glia_is_textbook(options);
    const char *stepping = "an optimiser other than rprop and lbfgs, which take all rows at once";
    glia_default_count(&options->batch, whole         ? GLIA_ALL_ROWS
                                        : textbook    ? 1
                                        : rows < 3000 ? 32
                                                      : 128);
    if (options->shuffle == GLIA_SWITCH_AUTO)
        options->shuffle = whole || textbook ? GLIA_NO : GLIA_YES;
    return glia_option_needs(options->batch < rows, !whole, "batch", stepping, error) &&
           glia_option_needs(options->schedule > GLIA_SCHEDULE_CONSTANT ||
                                 options->step_epochs != GLIA_AUTO || !isnan(options->step_factor),
                             !whole, "schedule", stepping, error);
}

/* A run that ends on a threshold has no known length to spread a cycle over. */
bool glia_resolve_loop(glia_options *options, size_t rows, glia_error *error) {
    const bool open_ended = !isnan(options->stop_loss) || !isnan(options->min_change);
    const bool has_end = open_ended || options->epochs != GLIA_AUTO || glia_is_textbook(options);
    if (!glia_option_needs(options->checkpoint_every != GLIA_AUTO, options->checkpoint,
                           "checkpoint-every", "--checkpoint", error) ||
        !glia_option_needs(!isnan(options->tolerance), options->optimizer == GLIA_OPTIMIZER_LBFGS,
                           "tolerance", "L-BFGS", error) ||
        !resolve_batch(options, rows, error))
        return false;
    glia_default_count(&options->seed, 0);
    glia_default_count(&options->checkpoint_every, 1);
    glia_default_count(&options->epochs, usual_epochs(options, rows) * (open_ended ? 10 : 1));
    return resolve_validation(options, rows, has_end, error) &&
           resolve_schedule(options,
                            open_ended || glia_is_textbook(options) || glia_takes_all_rows(options),
                            error);
}
