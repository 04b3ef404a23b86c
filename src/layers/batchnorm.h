/* Where batch normalisation keeps things. */
#ifndef GLIA_LAYERS_BATCHNORM_H
#define GLIA_LAYERS_BATCHNORM_H

#include "layers/layer.h"

/* Outside training a channel is (x - mean) scale + bias. */
typedef struct glia_normaliser {
    double mean, scale, bias;
} glia_normaliser;

glia_normaliser glia_normaliser_of(const glia_layer *layer, const float *parameters,
                                   size_t channel);

#endif
