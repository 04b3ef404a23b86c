#include "train/inherit.h"

#include "train/defaults.h"

static bool was(const glia_history *history, const char *name, const char *values) {
    const char *recorded = glia_recorded_option(history, name);
    return recorded && glia_choice_index(values, glia_span_of(recorded)) != SIZE_MAX;
}

bool glia_options_inherit(glia_options *options, const glia_history *history, glia_error *error) {
    /* The textbook has an optimiser of its own, and one for whole epochs cannot take batches. */
    const bool was_whole = was(history, "optimizer", "rprop|lbfgs");
    const bool afresh =
        (options->textbook == GLIA_YES && !was(history, "optimizer", "sgd")) ||
        (was_whole && glia_options_has(options, GLIA_OPTIONS_STEPS | GLIA_OPTIONS_RATE));
    return glia_options_adopt(
               options, history,
               was(history, "stop-loss", "0") ? "textbook|l2|stop-loss" : "textbook|l2", error) &&
           (afresh || was_whole ||
            (options->textbook == GLIA_YES && !was(history, "textbook", "yes")) ||
            glia_takes_all_rows(options) || glia_options_adopt(options, history, "batch", error)) &&
           (options->loss != GLIA_LOSS_AUTO ||
            glia_options_adopt(options, history, "loss|huber-delta|tube", error)) &&
           (afresh || options->optimizer != GLIA_OPTIMIZER_AUTO ||
            glia_options_adopt(options, history,
                               "optimizer|learning-rate|momentum|beta1|beta2|epsilon|weight-decay",
                               error));
}

bool glia_options_inherit_map(glia_options *options, const glia_history *history,
                              glia_error *error) {
    const char *last = glia_recorded_option(history, "final-radius");
    const bool has_steps = glia_options_has(options, GLIA_OPTIONS_RATE | GLIA_OPTIONS_STEPS) ||
                           options->neighborhood != GLIA_NEIGHBORHOOD_AUTO;
    if (!glia_options_adopt(options, history,
                            has_steps ? "textbook|neighborhood|clusters"
                                      : "textbook|neighborhood|clusters|solver",
                            error))
        return false;
    return (options->solver != GLIA_SOLVER_ONLINE ||
            glia_options_adopt(options, history, "learning-rate", error)) &&
           (!last || !isnan(options->radius) || options->neighborhood == GLIA_NEIGHBORHOOD_WINNER ||
            glia_options_set(options, "radius", last, error));
}
