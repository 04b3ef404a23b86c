/* The activation of a layer of units: reading it, and carrying errors back through a softmax. */
#ifndef GLIA_LAYERS_ACTIVATION_H
#define GLIA_LAYERS_ACTIVATION_H

#include "layers/layer.h"

/* In the order of glia_activation, after AUTO. */
#define GLIA_ACTIVATION_NAMES                                                                      \
    "identity|sigmoid|tanh|relu|leaky-relu|step|binary-step|maxout|softmax"

glia_span glia_activation_name(glia_activation activation);

/* Reads "[NAME[:SETTING]]" from field `first` on, and appends it to layer->text. */
bool glia_activation_plan(glia_layer *layer, const glia_fields *fields, size_t first,
                          glia_error *error);
bool glia_activation_plan_pointwise(glia_layer *layer, const glia_fields *fields, size_t first,
                                    glia_error *error);

/* Hands a pointwise activation to a layer that has the identity, and leaves that in its place. */
void glia_activation_move(glia_layer *from, glia_layer *to);

/* Turns derivatives by the probabilities `out` into derivatives by the logits. */
void glia_softmax_backward(glia_matrix out, glia_matrix deltas);

#endif
