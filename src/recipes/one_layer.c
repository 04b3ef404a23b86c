#include "recipes/one_layer.h"

#include "base/number.h"

void glia_choose_rule(glia_options *options, glia_activation output, glia_loss loss) {
    options->output = output;
    options->loss = loss;
    options->optimizer = GLIA_OPTIMIZER_SGD;
    glia_default_init(options, GLIA_INIT_ZERO);
    glia_default_count(&options->batch, 1);
    glia_default_no_validation(options);
}

/* One row bends the loss by |x|^2, and a long batch by at most the mean of that. Half the inverse
 * is a quarter of the rate that diverges. It is cut to one digit, for those who follow on paper. */
bool glia_default_safe_rate(glia_training *training, glia_arena *scratch, glia_error *error) {
    const glia_examples *examples = &training->examples;
    const size_t width = examples->inputs.side->features;
    glia_options *options = &training->options;
    double *row = glia_allocate(scratch, width, sizeof *row, error);
    if (!row || !isnan(options->learning_rate))
        return row != NULL;
    if (!glia_examples_keep_sparse(&training->examples, scratch, error))
        return false;
    double mean = 0;
    double longest = 0;
    for (size_t i = 0; i < examples->count; i++) {
        const double square =
            (1 + glia_example_square(examples, i, row)) * glia_example_weight(examples, i);
        mean += square / (double)examples->count;
        longest = fmax(longest, square);
    }
    const double decay = glia_examples_penalty(examples, options) + fmax(options->weight_decay, 0);
    const double bend =
        decay + mean + (longest - mean) / (double)glia_min(options->batch, examples->count);
    options->learning_rate = glia_round_digits(isfinite(bend) ? 0.5 / bend : 0, 1);
    return true;
}

/* Adam moves each weight by about its rate in a step, so few steps need a high one. */
bool glia_default_linear_rate(glia_training *training, glia_arena *scratch, glia_error *error) {
    glia_options *options = &training->options;
    const double steps =
        (double)glia_divide_up(training->examples.count, options->batch) * (double)options->epochs;
    if (options->optimizer == GLIA_OPTIMIZER_ADAM || options->optimizer == GLIA_OPTIMIZER_ADAMW)
        glia_default_real(&options->learning_rate, steps < 3000    ? 0.1
                                                   : steps < 15000 ? 0.03
                                                                   : 0.003);
    const bool is_plain = options->optimizer == GLIA_OPTIMIZER_SGD && !(options->momentum > 0);
    return !is_plain || glia_default_safe_rate(training, scratch, error);
}
