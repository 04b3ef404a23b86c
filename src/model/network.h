/* A stack of layers and the one flat array of their parameters. */
#ifndef GLIA_MODEL_NETWORK_H
#define GLIA_MODEL_NETWORK_H

#include "layers/layer.h"

typedef struct glia_network {
    glia_layer *layers;
    size_t layer_count;
    float *parameters;
    size_t size;            /* Of the flat array, padding included. */
    size_t parameter_count; /* Without the padding. */
    size_t work;            /* About the multiply-adds of one row. */
    bool is_fed_sparsely; /* For the length of one job, whose passes have no room for dense rows. */
} glia_network;

/* Plans the layers of a list such as "128,dropout:0.2,10:softmax". Allocates no parameters.
 */
bool glia_network_plan(glia_network *network, glia_arena *arena, glia_shape in, glia_span list,
                       bool textbook, glia_error *error);

/* A zeroed flat array: the parameters, their gradient, or a moment. */
float *glia_network_new_array(const glia_network *network, glia_arena *arena, glia_error *error);

/* Allocates the parameters and gives them their start. */
bool glia_network_initialise(glia_network *network, glia_arena *arena, glia_init init, double range,
                             uint64_t seed, glia_error *error);
void glia_network_restart(const glia_network *network, glia_init init, double range, uint64_t seed);

static inline const glia_layer *glia_network_output(const glia_network *network) {
    return &network->layers[network->layer_count - 1];
}

static inline bool glia_network_has(const glia_network *network, const glia_layer_kind *kind) {
    bool found = false;
    for (size_t i = 0; i < network->layer_count; i++)
        found |= network->layers[i].kind == kind;
    return found;
}

/* Copies a layer's part of a flat array out. Either destination may be NULL. */
bool glia_network_read(const glia_network *network, const float *flat, size_t layer, float *weights,
                       float *biases, glia_error *error);

bool glia_network_check_layer(const glia_network *network, size_t layer, glia_error *error);

/* Fails if a layer cannot be the last. */
bool glia_network_check_output(const glia_layer *layer, glia_error *error);

#endif
