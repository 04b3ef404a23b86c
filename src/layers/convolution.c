/* A convolution (LeCun et al., 1989), written "conv:FILTERS:SIZE[:STRIDE[:PADDING]][:ACTIVATION]",
 * or "conv1d:..." for a signal. As is usual, the kernel is not mirrored. */
#include "layers/activation.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/number.h"
#include "layers/window.h"
#include "tensor/convolution.h"

static bool plan_sizes(glia_layer *layer, size_t filters, glia_error *error) {
    const glia_window *window = &layer->setting.window;
    const glia_tensor weights = {
        0, glia_times(glia_times(window->down.size, window->across.size), window->channels),
        filters};
    layer->out = (glia_shape){3, {window->down.out, window->across.out, filters}};
    if (glia_shape_size(layer->out) > GLIA_MAX_UNITS || weights.rows > GLIA_MAX_UNITS)
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT,
                         "from %s to %s is past the limit of %d units or weights for each",
                         glia_spell_shape(layer->in).text, glia_spell_shape(layer->out).text,
                         GLIA_MAX_UNITS);
    const glia_convolver_sizes sizes = glia_convolver_measure(window, weights);
    layer->tensors[GLIA_WEIGHTS] = weights;
    layer->tensors[GLIA_BIASES] = (glia_tensor){0, 1, filters};
    layer->scratch = sizes.padded;
    layer->workspace = sizes.forward;
    layer->training_workspace = sizes.backward;
    layer->reuse = window->down.out * window->across.out;
    return sizes.padded <= 4 * (size_t)GLIA_MAX_UNITS ||
           GLIA_FAIL(error, GLIA_ERROR_LIMIT, "its padding makes %s too large",
                     glia_spell_shape(layer->in).text);
}

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    uint64_t filters = 0;
    size_t next = 1;
    if (fields->count < 2 || !glia_parse_count(fields->at[0], &filters) ||
        filters - 1 >= GLIA_MAX_UNITS)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "give the filters and their size, as in %s:32:3", layer->kind->name);
    glia_layer_append(layer, "%s:%zu", layer->kind->name, (size_t)filters);
    return glia_window_take_inputs(layer, layer->kind == &glia_convolution_1d_layer, error) &&
           glia_window_plan(layer, fields, &next, false, error) &&
           glia_activation_plan_pointwise(layer, fields, next, error) &&
           plan_sizes(layer, (size_t)filters, error);
}

static glia_convolver convolver_of(const glia_layer *layer, const glia_layer_pass *pass) {
    return (glia_convolver){{pass->engine, pass->parameters, &layer->tensors[GLIA_WEIGHTS],
                             &layer->tensors[GLIA_BIASES]},
                            &layer->setting.window,
                            pass->scratch,
                            pass->workspace};
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    const glia_convolver convolver = convolver_of(layer, pass);
    glia_convolve(&convolver, &pass->in,
                  pass->raw ? (glia_pointwise){GLIA_ACTIVATION_IDENTITY, 0} : layer->function,
                  &pass->out);
}

static void backward(const glia_layer *layer, const glia_layer_pass *pass) {
    const glia_convolver convolver = convolver_of(layer, pass);
    glia_convolve_back(&convolver, &pass->deltas,
                       &(glia_below){pass->below, pass->in, pass->in_deltas}, pass->update);
}

static void lower(const glia_layer *layer, glia_program *program) {
    glia_operation convolve = {.kind = GLIA_DO_CONVOLVE,
                               .out = glia_shape_size(layer->out),
                               .window = layer->setting.window};
    convolve.weights = glia_program_tensor(program, layer->tensors[GLIA_WEIGHTS]);
    convolve.biases = glia_program_tensor(program, layer->tensors[GLIA_BIASES]);
    glia_program_add(program, convolve);
    glia_program_add_activation(program, layer->function);
}

static const char *const examples[] = {"conv:4:3:relu", "conv:2:2x1:2:valid:tanh",
                                       "conv:1:3:1:2x1:sigmoid", NULL};

const glia_layer_kind glia_convolution_layer = {.name = "conv",
                                                .examples = examples,
                                                .takes_images = true,
                                                .is_convolution = true,
                                                .plan = plan,
                                                .initialise = glia_initialise_sums,
                                                .forward = forward,
                                                .backward = backward,
                                                .lower = lower};

const glia_layer_kind glia_convolution_1d_layer = {.name = "conv1d",
                                                   .examples = glia_no_examples,
                                                   .takes_images = true,
                                                   .is_convolution = true,
                                                   .plan = plan,
                                                   .initialise = glia_initialise_sums,
                                                   .forward = forward,
                                                   .backward = backward,
                                                   .lower = lower};
