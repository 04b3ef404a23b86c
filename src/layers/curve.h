/* The layers that are one function of each number, such as "gelu" and "clip:0:6". */
#ifndef GLIA_LAYERS_CURVE_H
#define GLIA_LAYERS_CURVE_H

#include "layers/layer.h"

/* In the order of glia_curve_kind. The last four are activations too. */
#define GLIA_OWN_CURVE_NAMES                                                                       \
    "gelu|gelu-tanh|silu|elu|softplus|softsign|gaussian|sin|cos|stepwise|clip"
#define GLIA_CURVE_NAMES GLIA_OWN_CURVE_NAMES "|sigmoid|tanh|relu|leaky-relu"

extern const glia_layer_kind glia_curve_layer;

void glia_curve_spell(char text[GLIA_LAYER_TEXT], glia_curve curve);

#endif
