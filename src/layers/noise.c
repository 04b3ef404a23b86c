/* Noise added in training, written "noise:DEVIATION", as in the denoising autoencoder of Vincent et
 * al. (2008). */
#include "layers/layer.h"

#include "base/error.h"
#include "base/number.h"

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    double deviation = 0;
    if (fields->count != 1 || !glia_parse_number(fields->at[0], &deviation) || deviation < 0 ||
        deviation > 1e30)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "noise needs a deviation of 0 or more, as in noise:0.1");
    layer->setting.rate = (float)deviation;
    layer->out = layer->in;
    glia_format(layer->text, sizeof layer->text, "noise:%s",
                glia_format_float(layer->setting.rate).text);
    return true;
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    pass->engine->kernels->add_noise(pass->in, pass->out, layer->setting.rate, pass->noise);
}

static void backward(const glia_layer *layer, const glia_layer_pass *pass) {
    (void)layer;
    if (!pass->in_deltas.data)
        return;
    memcpy(pass->in_deltas.data, pass->deltas.data,
           pass->deltas.rows * pass->deltas.stride * sizeof(float));
    pass->engine->kernels->derive(pass->below, pass->in, pass->in_deltas);
}

static const char *const examples[] = {"noise:0.1", NULL};

const glia_layer_kind glia_noise_layer = {.name = "noise",
                                          .examples = examples,
                                          .training_only = true,
                                          .plan = plan,
                                          .forward = forward,
                                          .backward = backward};
