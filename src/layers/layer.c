#include "layers/layer.h"

#include "base/error.h"
#include "base/number.h"
#include "layers/bins.h"
#include "layers/curve.h"

#include <string.h>

static const glia_layer_kind *const kinds[] = {
    &glia_dense_layer,          &glia_dropout_layer,        &glia_noise_layer,
    &glia_association_layer,    &glia_radial_layer,         &glia_kernel_layer,
    &glia_convolution_layer,    &glia_max_pooling_layer,    &glia_mean_pooling_layer,
    &glia_global_pooling_layer, &glia_batchnorm_layer,      &glia_augment_layer,
    &glia_channels_first_layer, &glia_convolution_1d_layer, &glia_bins_layer,
    &glia_layernorm_layer,      &glia_curve_layer,          &glia_map_layer,
    &glia_sparse_kernel_layer,  &glia_pairs_layer,          &glia_vote_layer,
    &glia_probabilities_layer};

const char *const glia_no_examples[] = {NULL};

const glia_layer_kind *glia_layer_kind_at(size_t index) {
    return index < GLIA_COUNT(kinds) ? kinds[index] : NULL;
}

static bool fail_unknown(glia_error *error) {
    char names[300] = "";
    for (size_t i = 1; i < GLIA_COUNT(kinds) && kinds[i] != &glia_map_layer; i++) {
        const size_t used = strlen(names);
        glia_format(names + used, sizeof names - used, ", %s", kinds[i]->name);
    }
    return GLIA_FAIL(
        error, GLIA_ERROR_ARGUMENT,
        "no such kind of layer; start with a number of units, as in 64:tanh, or one of%s",
        names + 1);
}

/* Takes the kind's name off the entry. An entry that starts with a number is a dense layer. */
static const glia_layer_kind *take_kind(glia_span *entry) {
    glia_span name;
    if (entry->length > 0 && glia_is_digit(entry->start[0]))
        return &glia_dense_layer;
    glia_span whole = *entry;
    if (glia_span_next(&whole, ':', &name) && glia_choice_index(GLIA_CURVE_NAMES, name) != SIZE_MAX)
        return &glia_curve_layer;
    if (glia_span_next(entry, ':', &name))
        for (size_t i = 0; i < GLIA_COUNT(kinds); i++)
            if (glia_span_is_any_case(name, kinds[i]->name))
                return kinds[i];
    return NULL;
}

bool glia_layer_plan(glia_layer *layer, glia_span entry, glia_shape in, bool is_output,
                     bool textbook, glia_error *error) {
    *layer = (glia_layer){.kind = take_kind(&entry),
                          .in = in,
                          .reuse = 1,
                          .activation = GLIA_ACTIVATION_IDENTITY,
                          .function.activation = GLIA_ACTIVATION_IDENTITY};
    if (!layer->kind)
        return fail_unknown(error);
    glia_fields fields = {.is_output = is_output, .textbook = textbook};
    while (fields.count < GLIA_MOST_FIELDS && glia_span_next(&entry, ':', &fields.at[fields.count]))
        fields.count++;
    return layer->kind->plan(layer, &fields, error);
}

void glia_fill_uniformly(glia_tensor tensor, float *parameters, double range, glia_start *start) {
    for (size_t row = 0; row < tensor.rows; row++)
        for (size_t column = 0; column < tensor.columns; column++)
            parameters[glia_tensor_index(tensor, row, column)] =
                (float)(range * glia_random_signed(&start->random));
}

/* The uniform starts of Glorot and Bengio (2010) and of He et al. (2015). */
void glia_initialise_sums(const glia_layer *layer, float *parameters, glia_start *start) {
    const glia_tensor weights = layer->tensors[GLIA_WEIGHTS];
    if (start->init == GLIA_INIT_ZERO)
        return;
    if (start->init == GLIA_INIT_UNIFORM) {
        glia_fill_uniformly(weights, parameters, start->range, start);
        glia_fill_uniformly(layer->tensors[GLIA_BIASES], parameters, start->range, start);
        return;
    }
    const bool rectifies = layer->activation == GLIA_ACTIVATION_RELU ||
                           layer->activation == GLIA_ACTIVATION_LEAKY_RELU;
    const bool he = start->init == GLIA_INIT_HE || (start->init == GLIA_INIT_AUTO && rectifies);
    const size_t fan_out = layer->kind->is_convolution
                               ? weights.rows / layer->setting.window.channels * weights.columns
                               : glia_shape_size(layer->out);
    const size_t fan = weights.rows + (he ? 0 : fan_out);
    glia_fill_uniformly(weights, parameters, sqrt(6 / (double)fan), start);
}

void glia_layer_append(glia_layer *layer, const char *format, ...) {
    const size_t used = strlen(layer->text);
    va_list arguments;
    va_start(arguments, format);
    glia_vformat(layer->text + used, sizeof layer->text - used, format, arguments);
    va_end(arguments);
}
