/* The activation of a layer of units: reading it, and running those that the tile cannot because
 * they look across units. */
#ifndef GLIA_LAYERS_ACTIVATION_H
#define GLIA_LAYERS_ACTIVATION_H

#include "layers/layer.h"

/* In the order of glia_activation, after AUTO. */
#define GLIA_ACTIVATION_NAMES "identity|sigmoid|tanh|relu|leaky-relu|step|maxout|softmax"

glia_span glia_activation_name(glia_activation activation);

/* Reads "[NAME[:SETTING]]" from field `first` on, and appends it to layer->text. */
bool glia_activation_plan(glia_layer *layer, const glia_fields *fields, size_t first,
                          glia_error *error);

/* out = the largest of each unit's pieces, which lie out.columns apart in `sums`. */
void glia_maxout_forward(glia_matrix sums, glia_matrix out);

/* Overwrites the sums with their deltas: a unit's delta goes to the first piece that won. */
void glia_maxout_backward(glia_matrix sums, glia_matrix out, glia_matrix deltas);

/* Turns derivatives by the probabilities `out` into derivatives by the logits. */
void glia_softmax_backward(glia_matrix out, glia_matrix deltas);

#endif
