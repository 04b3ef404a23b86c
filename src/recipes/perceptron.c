/* Rosenblatt's perceptron is one dense layer of steps. A step passes its error back unchanged, so
 * online descent on (y - o)^2 / 2 is the rule w += rate (y - o) x. The loss is zero exactly when an
 * epoch passes without a mistake. */
#include "recipes/one_layer.h"

static bool choose(glia_options *options, const glia_schema *schema, glia_error *error) {
    const glia_activation output =
        options->output == GLIA_ACTIVATION_AUTO ? GLIA_ACTIVATION_BIPOLAR_STEP : options->output;
    if (!glia_is_step(output))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "a perceptron's --output is step or binary-step");
    if (options->multiclass == GLIA_MULTICLASS_SOFTMAX ||
        options->multiclass == GLIA_MULTICLASS_ONE_VS_ONE)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "a perceptron's --multiclass is one-vs-rest or winner");
    const bool by_winner =
        options->multiclass == GLIA_MULTICLASS_WINNER && glia_has_many_classes(schema);
    glia_default_init(options, glia_is_textbook(options) ? GLIA_INIT_ZERO : GLIA_INIT_UNIFORM);
    glia_choose_rule(options, output, by_winner ? GLIA_LOSS_WINNER : GLIA_LOSS_SQUARED);
    glia_default_real(&options->learning_rate, 0.1);
    glia_default_real(&options->stop_loss, 0);
    glia_default_count(&options->epochs, 100);
    return glia_option_needs(options->variant > GLIA_VARIANT_PLAIN, options->validation == 0,
                             "variant", "no validation rows, which choose the weights themselves",
                             error);
}

glia_model *glia_fit_perceptron(const glia_data *data, const glia_options *options,
                                glia_error *error) {
    static const glia_recipe recipe = {.kind = "perceptron",
                                       .subject = "a perceptron",
                                       .option_groups = GLIA_OPTIONS_FIT | GLIA_OPTIONS_OUTPUT |
                                                        GLIA_OPTIONS_MULTICLASS |
                                                        GLIA_OPTIONS_PERCEPTRON,
                                       .tasks = GLIA_TASK(GLIA_TASK_CLASSIFICATION),
                                       .choose = choose};
    return glia_fit(&recipe, data, options, error);
}
