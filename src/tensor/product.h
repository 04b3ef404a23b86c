/* The three matrix products of backpropagation, spread over the engine's threads. */
#ifndef GLIA_TENSOR_PRODUCT_H
#define GLIA_TENSOR_PRODUCT_H

#include "tensor/engine.h"
#include "tensor/matrix.h"

/* out = g(in weights + bias) */
void glia_product_forward(const glia_engine *engine, glia_matrix in, glia_panels weights,
                          const float *bias, glia_pointwise function, glia_matrix out);

/* in_deltas = (deltas weights') g', where `in` holds g's outputs. */
void glia_product_backward(const glia_engine *engine, glia_matrix deltas, glia_panels weights,
                           glia_pointwise function, glia_matrix in, glia_matrix in_deltas);

/* Where gradients go: they are added to `gradient`, or if that is NULL they move the parameters
 * by `step` without reaching memory. All the arrays are flat ones. */
typedef struct glia_update {
    float *parameters, *gradient;
    glia_step step;
} glia_update;

/* The gradient of the weights is in' deltas; that of the biases, which never decay, is the sum
 * of the rows of deltas. */
void glia_product_update_weights(const glia_engine *engine, glia_matrix in, glia_matrix deltas,
                                 const glia_update *update, glia_tensor weights);
void glia_product_update_biases(const glia_engine *engine, glia_matrix deltas,
                                const glia_update *update, glia_tensor biases);

/* The update's step as it applies to one tensor. */
glia_step glia_step_for(const glia_update *update, glia_tensor tensor, bool decays);

#endif
