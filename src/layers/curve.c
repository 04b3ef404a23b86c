#include "layers/curve.h"

#include "base/number.h"

static size_t setting_count(glia_curve_kind kind) {
    return kind == GLIA_CURVE_CLIP ? 2 : kind == GLIA_CURVE_ELU || kind == GLIA_CURVE_LEAKY_RELU;
}

void glia_curve_spell(char text[GLIA_LAYER_TEXT], glia_curve curve) {
    const size_t count = setting_count(curve.kind);
    glia_format(text, GLIA_LAYER_TEXT, "%.*s%s%s%s%s",
                GLIA_QUOTE(glia_choice_at(GLIA_CURVE_NAMES, curve.kind)), count > 0 ? ":" : "",
                count > 0 ? glia_format_float(curve.a).text : "", count > 1 ? ":" : "",
                count > 1 ? glia_format_float(curve.b).text : "");
}

/* The function's name is the first field. */
static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    const size_t index = glia_choice_index(GLIA_CURVE_NAMES, fields->at[0]);
    const glia_curve_kind kind = index == SIZE_MAX ? GLIA_CURVE_GELU : (glia_curve_kind)index;
    double settings[] = {kind == GLIA_CURVE_LEAKY_RELU ? 0.01 : kind == GLIA_CURVE_ELU, 1};
    bool ok = index != SIZE_MAX && fields->count <= 1 + setting_count(kind);
    for (size_t i = 1; ok && i < fields->count; i++)
        ok = glia_parse_number(fields->at[i], &settings[i - 1]) && isfinite((float)settings[i - 1]);
    if (!ok || (kind == GLIA_CURVE_CLIP && settings[0] >= settings[1]) ||
        (kind == GLIA_CURVE_LEAKY_RELU && settings[0] < 0))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "only elu:ALPHA, leaky-relu:SLOPE and clip:LOW:HIGH take settings, as in "
                         "clip:0:6");
    layer->setting.curve = (glia_curve){kind, (float)settings[0], (float)settings[1]};
    layer->out = layer->in;
    layer->scratch = glia_shape_size(layer->in);
    glia_curve_spell(layer->text, layer->setting.curve);
    return true;
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    pass->engine->kernels->trace(layer->setting.curve, pass->in, pass->out,
                                 pass->deltas.data ? pass->scratch : (glia_matrix){0});
}

static void backward(const glia_layer *layer, const glia_layer_pass *pass) {
    (void)layer;
    if (!pass->in_deltas.data)
        return;
    for (size_t row = 0; row < pass->in.rows; row++) {
        const float *restrict deltas = glia_matrix_row(pass->deltas, row);
        const float *restrict slopes = glia_matrix_row(pass->scratch, row);
        float *restrict below = glia_matrix_row(pass->in_deltas, row);
        for (size_t j = 0; j < pass->in.columns; j++)
            below[j] = deltas[j] * slopes[j];
    }
    pass->engine->kernels->derive(pass->below, pass->in, pass->in_deltas);
}

static void lower(const glia_layer *layer, glia_program *program) {
    glia_program_add_curve(program, layer->setting.curve);
}

static const char *const examples[] = {"gelu",     "gelu-tanh", "silu",           "elu:0.5",
                                       "softplus", "softsign",  "gaussian",       "sin",
                                       "cos",      "stepwise",  "clip:-0.5:0.75", "sigmoid",
                                       "tanh",     "relu",      "leaky-relu:0.1", NULL};

const glia_layer_kind glia_curve_layer = {.name = "gelu",
                                          .examples = examples,
                                          .plan = plan,
                                          .forward = forward,
                                          .backward = backward,
                                          .lower = lower};
