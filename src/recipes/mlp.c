#include "recipes/fit.h"

#include "base/error.h"
#include "train/defaults.h"
#include "train/options.h"

static glia_activation output_for(const glia_options *options, const glia_schema *schema) {
    if (options->loss == GLIA_LOSS_CATEGORICAL)
        return GLIA_SOFTMAX;
    if (options->loss > GLIA_LOSS_CATEGORICAL && options->loss != GLIA_LOSS_TUBE)
        return GLIA_BIPOLAR_STEP;
    if (options->loss == GLIA_LOSS_BINARY || glia_is_textbook(options))
        return GLIA_SIGMOID;
    return glia_usual_output(schema);
}

bool glia_choose_output(glia_options *options, const glia_schema *schema, glia_error *error) {
    if (options->output == GLIA_ACTIVATION_AUTO)
        options->output = output_for(options, schema);
    const bool several = schema->targets.columns > 1;
    if (options->output == GLIA_SOFTMAX && several == (schema->task == GLIA_CLASSIFICATION))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "a softmax output needs %s",
                         several ? "one target; for rows of shares that add up to 1, use --task "
                                   "regression"
                                 : "classes; use --task classification");
    return true;
}

static bool choose(glia_options *options, const glia_schema *schema, glia_error *error) {
    if (!options->layers)
        options->layers = glia_is_textbook(options) ? "8" : "256,128";
    return glia_choose_output(options, schema, error);
}

glia_model *glia_fit_mlp(const glia_data *data, const glia_options *options, glia_error *error) {
    static const glia_recipe recipe = {.kind = "mlp",
                                       .subject = "an MLP",
                                       .option_groups = GLIA_OPTIONS_NETWORK | GLIA_OPTIONS_SHAPE |
                                                        GLIA_OPTIONS_IMAGES,
                                       .tasks = GLIA_SUPERVISED,
                                       .choose = choose};
    return glia_fit(&recipe, data, options, error);
}
