/* Rosenblatt's perceptron is one dense layer of bipolar steps. The step passes its error back
 * unchanged, so online descent on (y - o)^2 / 2 is the rule w += rate (y - o) x. The loss is zero
 * exactly when an epoch passes without a mistake. */
#include "recipes/fit.h"

#include "train/defaults.h"
#include "train/options.h"

static bool choose(glia_options *options, const glia_schema *schema, glia_error *error) {
    (void)schema;
    (void)error;
    options->layers = "";
    options->output = GLIA_BIPOLAR_STEP;
    options->loss = GLIA_LOSS_SQUARED;
    options->optimizer = GLIA_SGD;
    if (options->init == GLIA_INIT_AUTO)
        options->init = GLIA_INIT_UNIFORM;
    glia_default_real(&options->learning_rate, 0.1);
    glia_default_real(&options->stop_loss, 0);
    glia_default_count(&options->batch, 1);
    glia_default_count(&options->epochs, 100);
    return true;
}

glia_model *glia_fit_perceptron(const glia_data *data, const glia_options *options,
                                glia_error *error) {
    static const glia_recipe recipe = {"perceptron", "a perceptron",
                                       GLIA_OPTIONS_ALL &
                                           ~(GLIA_OPTIONS_NETWORK | GLIA_OPTIONS_DESCENT),
                                       GLIA_CLASSIFICATION, choose};
    return glia_fit(&recipe, data, options, error);
}
