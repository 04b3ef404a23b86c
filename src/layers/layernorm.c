/* Layer normalisation (Ba et al., 2016), written "layernorm[:EPSILON]". Each row is standardised by
 * its own numbers, and the weights and the biases then scale and shift each of them. The scratch
 * holds the inverse of the row's deviation, and a panel on, the standardised row. */
#include "layers/layer.h"

#include "base/number.h"

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    const size_t size = glia_shape_size(layer->in);
    double epsilon = 1e-5;
    if (fields->count > 1 || (fields->count == 1 && !glia_parse_number(fields->at[0], &epsilon)) ||
        !(epsilon >= 1e-30 && epsilon <= 1))
        return GLIA_FAIL(
            error, GLIA_ERROR_ARGUMENT,
            "its only setting is an epsilon above 0 and up to 1, as in layernorm:0.001");
    layer->setting.epsilon = (float)epsilon;
    layer->out = layer->in;
    layer->tensors[GLIA_WEIGHTS] = layer->tensors[GLIA_BIASES] = (glia_tensor){0, 1, size};
    layer->scratch = GLIA_PANEL + size;
    layer->training_workspace = 2 * glia_round_up(size, GLIA_PANEL);
    glia_layer_append(layer, "layernorm:%s", glia_format_float(layer->setting.epsilon).text);
    return true;
}

static void initialise(const glia_layer *layer, float *parameters, glia_start *start) {
    (void)start;
    for (size_t j = 0; j < layer->tensors[GLIA_WEIGHTS].columns; j++)
        parameters[layer->tensors[GLIA_WEIGHTS].offset + j] = 1;
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    const float *weights = pass->parameters + layer->tensors[GLIA_WEIGHTS].offset;
    const float *biases = pass->parameters + layer->tensors[GLIA_BIASES].offset;
    for (size_t row = 0; row < pass->in.rows; row++) {
        float *inverse = glia_matrix_row(pass->scratch, row);
        float *z = inverse + GLIA_PANEL;
        float *restrict out = glia_matrix_row(pass->out, row);
        *inverse = pass->engine->kernels->standardise(glia_matrix_row(pass->in, row), z,
                                                      pass->in.columns, layer->setting.epsilon);
        for (size_t j = 0; j < pass->in.columns; j++)
            out[j] = z[j] * weights[j] + biases[j];
    }
}

/* With g = weight x delta, an input's delta is inverse (g - mean(g) - z mean(g z)). */
static void carry_back(const float *weights, const glia_layer_pass *pass, size_t row) {
    const size_t count = pass->in.columns;
    const float *inverse = glia_matrix_row(pass->scratch, row);
    const float *z = inverse + GLIA_PANEL;
    const float *deltas = glia_matrix_row(pass->deltas, row);
    float *restrict below = glia_matrix_row(pass->in_deltas, row);
    float sum = 0;
    float product = 0;
    for (size_t j = 0; j < count; j++) {
        below[j] = weights[j] * deltas[j];
        sum += below[j];
        product += below[j] * z[j];
    }
    for (size_t j = 0; j < count; j++)
        below[j] = *inverse * (below[j] - (sum + z[j] * product) / (float)count);
}

static void backward(const glia_layer *layer, const glia_layer_pass *pass) {
    float *by_weights = memset(pass->workspace, 0, layer->training_workspace * sizeof(float));
    float *by_biases = by_weights + layer->training_workspace / 2;
    for (size_t row = 0; row < pass->in.rows; row++) {
        const float *z = glia_matrix_row(pass->scratch, row) + GLIA_PANEL;
        const float *deltas = glia_matrix_row(pass->deltas, row);
        for (size_t j = 0; j < pass->in.columns; j++) {
            by_weights[j] += deltas[j] * z[j];
            by_biases[j] += deltas[j];
        }
        if (pass->in_deltas.data)
            carry_back(pass->parameters + layer->tensors[GLIA_WEIGHTS].offset, pass, row);
    }
    if (pass->in_deltas.data)
        pass->engine->kernels->derive(pass->below, pass->in, pass->in_deltas);
    glia_tensor_update(pass->engine, pass->parameters, &layer->tensors[GLIA_WEIGHTS], by_weights,
                       false, pass->update);
    glia_tensor_update(pass->engine, pass->parameters, &layer->tensors[GLIA_BIASES], by_biases,
                       false, pass->update);
}

static void lower(const glia_layer *layer, glia_program *program) {
    glia_program_add(
        program, (glia_operation){.kind = GLIA_DO_STANDARDISE, .curve.a = layer->setting.epsilon});
    glia_program_add_weighted(program, GLIA_DO_SCALE, layer->tensors, 0);
}

static const char *const examples[] = {"layernorm:0.1", NULL};

const glia_layer_kind glia_layernorm_layer = {.name = "layernorm",
                                              .examples = examples,
                                              .never_decays = true,
                                              .plan = plan,
                                              .initialise = initialise,
                                              .forward = forward,
                                              .backward = backward,
                                              .lower = lower};
