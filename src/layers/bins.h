#ifndef GLIA_LAYERS_BINS_H
#define GLIA_LAYERS_BINS_H

#include "layers/layer.h"

extern const glia_layer_kind glia_bins_layer;

/* A bin without width stays 0. */
void glia_bins_set(const glia_layer *layer, float *parameters, size_t bin, size_t input, float low,
                   float high);

#endif
