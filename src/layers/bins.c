/* "bins:N" passes each input through a smooth clip, z / sqrt(1 + (z / 3)^2) (Holzmueller et al.,
 * 2024), and adds N ramps that each rise from 0 to 1 across one bin of one input (Gorishniy et al.,
 * 2022). A ramp's weights are its input's index, the start of its bin, and its slope. */
#include "layers/bins.h"

#include "base/bounds.h"
#include "base/number.h"

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    uint64_t count = 0;
    if (fields->count != 1 || !glia_parse_count(fields->at[0], &count) ||
        count > GLIA_MAX_COLUMNS - glia_shape_size(layer->in))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "it needs a number of bins, as in bins:64");
    if (count > 0)
        layer->tensors[GLIA_WEIGHTS] =
            (glia_tensor){.rows = GLIA_RAMP_SETTINGS, .columns = (size_t)count};
    layer->out = (glia_shape){1, {glia_shape_size(layer->in) + (size_t)count}};
    glia_layer_append(layer, "bins:%zu", (size_t)count);
    return true;
}

void glia_bins_set(const glia_layer *layer, float *parameters, size_t bin, size_t input, float low,
                   float high) {
    const float slope = high > low ? 1 / (high - low) : 0;
    const float settings[GLIA_RAMP_SETTINGS] = {(float)input, low, isfinite(slope) ? slope : 0};
    glia_tensor_set_column(layer->tensors[GLIA_WEIGHTS], parameters, bin, settings);
}

/* Without data, the inputs take turns at even bins from -2 to 2. */
static void initialise(const glia_layer *layer, float *parameters, glia_start *start) {
    const size_t inputs = glia_shape_size(layer->in);
    const size_t count = layer->tensors[GLIA_WEIGHTS].columns;
    (void)start;
    for (size_t bin = 0; bin < count; bin++) {
        const float width = 4 / (float)glia_divide_up(count - bin % inputs, inputs);
        const size_t turn = bin / inputs;
        const float low = (float)turn * width - 2;
        glia_bins_set(layer, parameters, bin, bin % inputs, low, low + width);
    }
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    const glia_tensor bins = layer->tensors[GLIA_WEIGHTS];
    glia_panels settings = glia_tensor_panels(bins, pass->parameters);
    settings.row_stride = glia_tensor_index(bins, 1, 0) - glia_tensor_index(bins, 0, 0);
    pass->engine->kernels->ramps(pass->in, settings, pass->out);
}

static void lower(const glia_layer *layer, glia_program *program) {
    const size_t count = layer->tensors[GLIA_WEIGHTS].columns;
    float *settings = glia_program_tensor(program, layer->tensors[GLIA_WEIGHTS]).values;
    const glia_indices inputs = glia_program_indices(program, count);
    if (program->failed)
        return;
    for (size_t bin = 0; bin < count; bin++)
        inputs.values[bin] = (uint32_t)fminf(fmaxf(settings[bin], 0), (float)(program->width - 1));
    glia_program_add(program,
                     (glia_operation){.kind = GLIA_DO_BINS,
                                      .out = program->width + count,
                                      .weights = {settings + GLIA_RAMP_SLOPE * count, count},
                                      .biases = {settings + GLIA_RAMP_START * count, count},
                                      .from = inputs});
}

static const char *const examples[] = {"bins:8", "bins:0", NULL};

const glia_layer_kind glia_bins_layer = {.name = "bins",
                                         .examples = examples,
                                         .is_fixed = true,
                                         .comes_first = true,
                                         .never_decays = true,
                                         .plan = plan,
                                         .initialise = initialise,
                                         .forward = forward,
                                         .lower = lower};
