/* Dropout (Srivastava et al., 2014), written "dropout:RATE". The kept values are scaled up during
 * training, so the layer vanishes afterwards. The mask is drawn again rather than stored. */
#include "layers/layer.h"

#include "base/error.h"
#include "base/number.h"

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    double rate = 0;
    if (fields->count != 1 || !glia_parse_number(fields->at[0], &rate) || rate < 0 ||
        (float)rate >= 1)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "dropout needs a rate from 0 to below 1, as in dropout:0.2");
    layer->setting.rate = (float)rate;
    layer->out = layer->in;
    glia_format(layer->text, sizeof layer->text, "dropout:%s",
                glia_format_float(layer->setting.rate).text);
    return true;
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    pass->engine->kernels->dropout(pass->in, pass->out, layer->setting.rate, pass->noise);
}

static void backward(const glia_layer *layer, const glia_layer_pass *pass) {
    if (!pass->in_deltas.data)
        return;
    const glia_kernels *kernels = pass->engine->kernels;
    kernels->dropout(pass->deltas, pass->in_deltas, layer->setting.rate, pass->noise);
    kernels->derive(pass->below, pass->in, pass->in_deltas);
}

static const char *const examples[] = {"dropout:0.2", NULL};

const glia_layer_kind glia_dropout_layer = {.name = "dropout",
                                            .examples = examples,
                                            .training_only = true,
                                            .plan = plan,
                                            .forward = forward,
                                            .backward = backward};
