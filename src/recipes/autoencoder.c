/* An autoencoder is an MLP whose targets are its inputs. */
#include "recipes/fit.h"

#include "base/error.h"
#include "base/number.h"
#include "train/defaults.h"
#include "train/options.h"

static bool choose(glia_options *options, const glia_schema *schema, glia_error *error) {
    (void)schema;
    if (options->output == GLIA_ACTIVATION_AUTO)
        options->output = options->loss == GLIA_LOSS_BINARY || glia_is_textbook(options)
                              ? GLIA_ACTIVATION_SIGMOID
                              : GLIA_ACTIVATION_IDENTITY;
    if (options->output != GLIA_ACTIVATION_IDENTITY && options->output != GLIA_ACTIVATION_SIGMOID)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "an autoencoder's --output is identity or sigmoid");
    if (options->output == GLIA_ACTIVATION_SIGMOID && options->scale == GLIA_SCALE_AUTO &&
        !glia_is_textbook(options))
        options->scale = GLIA_SCALE_MINMAX;
    return true;
}

/* A column that never varied would be encoded as zero whatever it held, and so hide an anomaly. */
static void keep_constants_in_sight(const glia_side *side) {
    for (size_t j = 0; j < side->columns; j++)
        side->scaling.scale[j] = side->scaling.scale[j] != 0 ? side->scaling.scale[j] : 1;
}

/* The code has a third as many numbers as there are columns, so the network cannot just copy. */
static bool design(glia_training *training, glia_arena *scratch, glia_error *error) {
    enum { SIZE = 64, WIDEST_CODE = 32 };
    const glia_side *side = &training->model->schema.inputs;
    const size_t code = glia_min(WIDEST_CODE, glia_divide_up(side->columns, 3));
    const size_t hidden = side->features > 128 ? 256 : 128;
    char *layers = glia_allocate(scratch, SIZE, 1, error);
    if (!layers)
        return false;
    keep_constants_in_sight(side);
    if (glia_is_textbook(&training->options))
        glia_format(layers, SIZE, "%zu", code);
    else
        glia_format(layers, SIZE, "%zu,%zu:identity,%zu", hidden, code, hidden);
    if (!training->options.layers)
        training->options.layers = layers;
    return true;
}

glia_model *glia_fit_autoencoder(const glia_data *data, const glia_options *options,
                                 glia_error *error) {
    static const glia_recipe recipe = {.kind = "autoencoder",
                                       .subject = "an autoencoder",
                                       .option_groups = GLIA_OPTIONS_NETWORK | GLIA_OPTIONS_NOISE,
                                       .tasks = GLIA_TASK(GLIA_TASK_RECONSTRUCTION),
                                       .choose = choose,
                                       .design = design};
    return glia_fit(&recipe, data, options, error);
}
