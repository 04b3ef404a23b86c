/* ADALINE (Widrow and Hoff, 1960) fits the sums of its steps to -1 and 1 by descent on the squared
 * error. Only its answer goes through the step. */
#include "recipes/one_layer.h"

static bool choose(glia_options *options, const glia_schema *schema, glia_error *error) {
    (void)schema;
    (void)error;
    glia_choose_rule(options, GLIA_ACTIVATION_BIPOLAR_STEP, GLIA_LOSS_WIDROW_HOFF);
    return true;
}

glia_model *glia_fit_adaline(const glia_data *data, const glia_options *options,
                             glia_error *error) {
    static const glia_recipe recipe = {.kind = "adaline",
                                       .subject = "an ADALINE",
                                       .option_groups = GLIA_OPTIONS_FIT | GLIA_OPTIONS_PENALTY,
                                       .tasks = GLIA_TASK(GLIA_TASK_CLASSIFICATION),
                                       .choose = choose,
                                       .design = glia_default_safe_rate};
    return glia_fit(&recipe, data, options, error);
}
