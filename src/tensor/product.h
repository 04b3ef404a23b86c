/* The three matrix products of backpropagation, spread over the engine's threads. */
#ifndef GLIA_TENSOR_PRODUCT_H
#define GLIA_TENSOR_PRODUCT_H

#include "tensor/engine.h"
#include "tensor/matrix.h"

/* c = a b. Every member is named: zeroing the struct first would cost as much as a small layer. */
static inline glia_product glia_product_of(const glia_matrix *a, glia_panels b,
                                           const glia_matrix *c) {
    return (glia_product){.rows = a->rows,
                          .columns = c->columns,
                          .depth = a->columns,
                          .a = a->data,
                          .a_row_stride = a->stride,
                          .a_depth_stride = 1,
                          .b = b,
                          .b_transposed = false,
                          .c = glia_matrix_panels(*c),
                          .bias = NULL,
                          .accumulate = false,
                          .finish = GLIA_FINISH_STORE,
                          .function = {GLIA_ACTIVATION_IDENTITY, 0},
                          .outputs = NULL,
                          .step = NULL,
                          .distances = NULL};
}

/* Runs a product on the kernel that suits it. `a` is its left operand, or NULL if that has no
 * zeros. */
void glia_multiply(const glia_engine *engine, const glia_product *product, const glia_matrix *a);
void glia_multiply_by(const glia_engine *engine, const glia_product *product,
                      glia_block_kernel *kernel, bool sparse);

/* tensor += left' right. The padding of `right` must be zero. */
void glia_tensor_add_product(const glia_engine *engine, glia_tensor tensor, float *flat,
                             const glia_matrix *left, const glia_matrix *right);

/* A layer's view of a product: out = in weights + biases, with the tensors in a flat array. */
typedef struct glia_affine {
    const glia_engine *engine;
    float *parameters;
    const glia_tensor *weights, *biases;
} glia_affine;

/* out = g(in weights + biases), by tiles of several rows and columns. */
void glia_affine_forward_rows(const glia_affine *affine, const glia_matrix *in,
                              glia_pointwise function, const glia_matrix *out);

/* The same for any batch. Inline, since a small layer takes one row in tens of nanoseconds. */
static inline void glia_affine_forward(glia_affine affine, const glia_matrix *in,
                                       glia_pointwise function, const glia_matrix *out) {
    const glia_kernels *kernels = affine.engine->kernels;
    if (in->rows > 1 && out->columns > 1)
        glia_affine_forward_rows(
            &(glia_affine){affine.engine, affine.parameters, affine.weights, affine.biases}, in,
            function, out);
    else
        (out->columns == 1 ? kernels->multiply_column : kernels->multiply_row)(
            in, affine.parameters + affine.weights->offset,
            affine.parameters + affine.biases->offset, function, out);
}

/* in_deltas = (deltas weights') g', where `in` holds g's outputs. */
void glia_affine_backward(const glia_affine *affine, const glia_matrix *deltas,
                          glia_pointwise function, const glia_matrix *in,
                          const glia_matrix *in_deltas);

/* Where gradients go: they are added to the flat array `gradient`, or if that is NULL they move
 * the parameters by `step` without reaching memory. */
typedef struct glia_update {
    float *gradient;
    glia_step step;
} glia_update;

/* The gradient of the weights is in' deltas; that of the biases is the sum of deltas' rows. */
void glia_affine_update(const glia_affine *affine, const glia_matrix *in, const glia_matrix *deltas,
                        const glia_update *update);
void glia_affine_update_biases(const glia_affine *affine, const glia_matrix *deltas,
                               const glia_update *update);

/* The same for a gradient that has been found, and is laid out as its tensor is. */
void glia_tensor_update(const glia_engine *engine, float *parameters, const glia_tensor *tensor,
                        const float *gradient, bool decays, const glia_update *update);

/* A step for flat arrays, as it applies to one tensor. Biases do not decay. */
static inline glia_step glia_step_for(const glia_step *step, const glia_tensor *tensor,
                                      bool decays) {
    return (glia_step){.rule = step->rule,
                       .first = step->first ? step->first + tensor->offset : NULL,
                       .second = step->second ? step->second + tensor->offset : NULL,
                       .rate = step->rate,
                       .l2 = decays ? step->l2 : 0,
                       .keep = decays ? step->keep : 1,
                       .beta1 = step->beta1,
                       .beta2 = step->beta2,
                       .epsilon = step->epsilon};
}

#endif
