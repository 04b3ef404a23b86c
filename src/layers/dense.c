/* The dense layer, out = g(in W + b), written "UNITS[:ACTIVATION[:SETTING]]". W is inputs x units;
 * with maxout it has a column for each piece of each unit. */
#include "layers/activation.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/number.h"
#include "tensor/csr.h"

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    uint64_t units = 0;
    if (fields->count == 0 || !glia_parse_count(fields->at[0], &units) || units == 0)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "the units must be a whole number from 1, as in 128 or 128:tanh");
    if (units > GLIA_MAX_UNITS)
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT, "a layer may have at most %d units",
                         GLIA_MAX_UNITS);
    glia_format(layer->text, sizeof layer->text, "%zu", (size_t)units);
    if (!glia_activation_plan(layer, fields, 1, error))
        return false;
    const bool maxout = layer->activation == GLIA_ACTIVATION_MAXOUT;
    const size_t sums = (size_t)units * (maxout ? layer->setting.pieces : 1);
    layer->out = (glia_shape){1, {(size_t)units}};
    layer->scratch = maxout ? sums : 0;
    layer->takes_sparse = true;
    layer->tensors[GLIA_WEIGHTS] = (glia_tensor){0, glia_shape_size(layer->in), sums};
    layer->tensors[GLIA_BIASES] = (glia_tensor){0, 1, sums};
    return true;
}

static glia_affine affine_of(const glia_layer *layer, const glia_layer_pass *pass) {
    return (glia_affine){pass->engine, pass->parameters, &layer->tensors[GLIA_WEIGHTS],
                         &layer->tensors[GLIA_BIASES]};
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    const bool maxout = layer->activation == GLIA_ACTIVATION_MAXOUT;
    const glia_pointwise function =
        pass->raw ? (glia_pointwise){GLIA_ACTIVATION_IDENTITY, 0} : layer->function;
    const glia_matrix *sums = maxout ? &pass->scratch : &pass->out;
    if (pass->sparse.starts)
        glia_csr_forward(affine_of(layer, pass), &pass->sparse, function, sums);
    else
        glia_affine_forward(affine_of(layer, pass), &pass->in, function, sums);
    if (maxout)
        pass->engine->kernels->maxout(pass->scratch, pass->out);
    else if (layer->activation == GLIA_ACTIVATION_SOFTMAX && !pass->raw)
        pass->engine->kernels->softmax(&pass->out);
}

static void backward(const glia_layer *layer, const glia_layer_pass *pass) {
    const glia_affine affine = affine_of(layer, pass);
    const bool maxout = layer->activation == GLIA_ACTIVATION_MAXOUT;
    const glia_matrix *deltas = maxout ? &pass->scratch : &pass->deltas;
    if (maxout)
        pass->engine->kernels->maxout_back(pass->scratch, pass->out, pass->deltas);
    else if (layer->activation == GLIA_ACTIVATION_SOFTMAX && !pass->raw)
        glia_softmax_backward(pass->out, pass->deltas);
    if (pass->in_deltas.data)
        glia_affine_backward(&affine, deltas, pass->below, &pass->in, &pass->in_deltas);
    if (!layer->kind->is_fixed && pass->sparse.starts)
        glia_csr_gather(&affine, &pass->sparse, deltas, pass->update);
    else if (!layer->kind->is_fixed)
        glia_affine_update(&affine, &pass->in, deltas, pass->update);
}

static void lower(const glia_layer *layer, glia_program *program) {
    glia_program_add_weighted(program, GLIA_DO_DENSE, layer->tensors,
                              layer->tensors[GLIA_WEIGHTS].columns);
    glia_program_add_activation(program, layer->function);
    if (layer->activation >= GLIA_ACTIVATION_MAXOUT)
        glia_program_add(program,
                         (glia_operation){.kind = layer->activation == GLIA_ACTIVATION_MAXOUT
                                                      ? GLIA_DO_MAXOUT
                                                      : GLIA_DO_SOFTMAX,
                                          .out = glia_shape_size(layer->out)});
}

static const char *const examples[] = {"64:tanh",           "19:identity", "7:sigmoid",  "33:relu",
                                       "17:leaky-relu:0.2", "5:maxout:3",  "11:softmax", NULL};

const glia_layer_kind glia_dense_layer = {.name = "dense",
                                          .examples = examples,
                                          .is_affine = true,
                                          .plan = plan,
                                          .initialise = glia_initialise_sums,
                                          .forward = forward,
                                          .backward = backward,
                                          .lower = lower};

/* Rosenblatt's association units (1958), written "association:UNITS": binary steps whose weights
 * are random signs and never learn. */
static bool plan_associations(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    const glia_fields steps = {
        .count = 2, .at = {fields->at[0], glia_activation_name(GLIA_ACTIVATION_BINARY_STEP)}};
    if (fields->count != 1)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "give the units, as in association:100");
    if (!plan(layer, &steps, error))
        return false;
    glia_format(layer->text, sizeof layer->text, "association:%zu", glia_shape_size(layer->out));
    return true;
}

/* The thresholds spread over the deviation that a sum of standardised inputs has. */
static void wire_at_random(const glia_layer *layer, float *parameters, glia_start *start) {
    const glia_tensor weights = layer->tensors[GLIA_WEIGHTS];
    glia_fill_uniformly(weights, parameters, 1, start);
    for (float *at = parameters + weights.offset;
         at < parameters + weights.offset + glia_tensor_size(weights); at++)
        *at = (float)((*at > 0) - (*at < 0));
    glia_fill_uniformly(layer->tensors[GLIA_BIASES], parameters, sqrt((double)weights.rows), start);
}

static const char *const association_examples[] = {"association:20", NULL};

const glia_layer_kind glia_association_layer = {.name = "association",
                                                .examples = association_examples,
                                                .is_affine = true,
                                                .is_fixed = true,
                                                .plan = plan_associations,
                                                .initialise = wire_at_random,
                                                .forward = forward,
                                                .backward = backward,
                                                .lower = lower};
