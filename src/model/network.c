#include "model/network.h"

#include "base/bounds.h"
#include "base/error.h"
#include "layers/activation.h"
#include "layers/curve.h"

static bool place_tensors(glia_network *network, glia_layer *layer, glia_error *error) {
    for (size_t role = 0; role < GLIA_TENSOR_ROLES; role++) {
        glia_tensor *tensor = &layer->tensors[role];
        tensor->offset = network->size;
        network->size = glia_plus(network->size, glia_tensor_size(*tensor));
        if (network->size > GLIA_MAX_PARAMETERS)
            return GLIA_FAIL(error, GLIA_ERROR_LIMIT,
                             "%zu x %zu weights take the network past the limit of %d parameters",
                             tensor->rows, tensor->columns, GLIA_MAX_PARAMETERS);
        network->parameter_count += glia_tensor_elements(*tensor);
        network->work =
            glia_plus(network->work, glia_times(glia_tensor_size(*tensor),
                                                role == GLIA_WEIGHTS ? layer->reuse : 1));
    }
    return true;
}

bool glia_network_check_output(const glia_layer *layer, glia_error *error) {
    if (!glia_layer_learns(layer) && !layer->kind->decides && layer->kind != &glia_curve_layer)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "it cannot be the last layer");
    return layer->activation != GLIA_ACTIVATION_SOFTMAX || glia_shape_size(layer->out) > 1 ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "a softmax of one unit is always 1; use sigmoid");
}

static bool check_follows(const glia_layer *layer, glia_error *error) {
    return !layer->kind->comes_first ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "no layer can come before it");
}

static bool add_layer(glia_network *network, glia_span entry, glia_shape in, bool is_last,
                      bool textbook, glia_error *error) {
    const size_t i = network->layer_count++;
    glia_layer *layer = &network->layers[i];
    if (!glia_layer_plan(layer, entry, i > 0 ? layer[-1].out : in, is_last, textbook, error) ||
        !place_tensors(network, layer, error) ||
        (is_last && !glia_network_check_output(layer, error)) ||
        (i > 0 && !check_follows(layer, error)))
        return false;
    if (is_last && network->size == 0)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "it cannot be the last layer, as none learns");
    if (i > 0 && layer->wants_activation && layer[-1].activation_at > 0 &&
        layer[-1].activation < GLIA_ACTIVATION_MAXOUT && !layer[-1].kind->is_fixed)
        glia_activation_move(layer - 1, layer);
    return true;
}

bool glia_network_plan(glia_network *network, glia_arena *arena, glia_shape in, glia_span list,
                       bool textbook, glia_error *error) {
    size_t count = 0;
    glia_span entry;
    for (glia_span rest = list; glia_span_next(&rest, ',', &entry);)
        count++;
    if (count == 0 || count > GLIA_MAX_LAYERS)
        return GLIA_FAIL(error, count ? GLIA_ERROR_LIMIT : GLIA_ERROR_ARGUMENT,
                         "a network has from 1 to %d layers, not %zu", GLIA_MAX_LAYERS, count);
    *network = (glia_network){.layers = glia_allocate(arena, 2 * count, sizeof(glia_layer), error)};
    for (size_t i = 1; network->layers && glia_span_next(&list, ',', &entry); i++) {
        const glia_span *curve = &network->layers[network->layer_count].then;
        if (!add_layer(network, entry, in, i == count, textbook, error) ||
            (curve->start && !add_layer(network, *curve, in, i == count, textbook, error))) {
            glia_error_locate(error, "layer %zu, \"%.*s\"", i, GLIA_QUOTE(entry));
            return false;
        }
    }
    return network->layers &&
           (network->layer_count <= GLIA_MAX_LAYERS ||
            GLIA_FAIL(error, GLIA_ERROR_LIMIT, "a network has from 1 to %d layers, not %zu",
                      GLIA_MAX_LAYERS, network->layer_count));
}

float *glia_network_new_array(const glia_network *network, glia_arena *arena, glia_error *error) {
    return glia_allocate(arena, network->size, sizeof(float), error);
}

static void start_layers(const glia_network *network, glia_init init, double range, uint64_t seed) {
    for (size_t i = 0; i < network->layer_count; i++) {
        const glia_layer *layer = &network->layers[i];
        glia_start start = {init, range, glia_random_stream(seed, GLIA_STREAM_WEIGHTS, i)};
        if (layer->kind->initialise)
            layer->kind->initialise(layer, network->parameters, &start);
    }
}

bool glia_network_initialise(glia_network *network, glia_arena *arena, glia_init init, double range,
                             uint64_t seed, glia_error *error) {
    network->parameters = glia_network_new_array(network, arena, error);
    if (network->parameters)
        start_layers(network, init, range, seed);
    return network->parameters != NULL;
}

void glia_network_restart(const glia_network *network, glia_init init, double range,
                          uint64_t seed) {
    memset(network->parameters, 0, network->size * sizeof(float));
    start_layers(network, init, range, seed);
}

bool glia_network_check_layer(const glia_network *network, size_t layer, glia_error *error) {
    return layer < network->layer_count ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "there is no layer %zu; they run from 0 to %zu",
                     layer, network->layer_count - 1);
}

bool glia_network_read(const glia_network *network, const float *flat, size_t layer, float *weights,
                       float *biases, glia_error *error) {
    if (!glia_network_check_layer(network, layer, error))
        return false;
    glia_tensor_read(network->layers[layer].tensors[GLIA_WEIGHTS], flat, weights);
    glia_tensor_read(network->layers[layer].tensors[GLIA_BIASES], flat, biases);
    return true;
}
