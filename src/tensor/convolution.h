/* A convolution over a batch of images. Its weights have a column for each filter, and a row for
 * each place of the kernel and channel: down, then across, then the channel. */
#ifndef GLIA_TENSOR_CONVOLUTION_H
#define GLIA_TENSOR_CONVOLUTION_H

#include "tensor/images.h"

typedef struct glia_convolver {
    glia_affine affine;
    const glia_window *window;
    glia_matrix padded; /* An image with its border of zeros in each row. */
    float *workspace;
} glia_convolver;

/* The floats of a padded image, of the workspace going forward, and of what going back adds. */
typedef struct glia_convolver_sizes {
    size_t padded, forward, backward;
} glia_convolver_sizes;

glia_convolver_sizes glia_convolver_measure(const glia_window *window, glia_tensor weights);

/* out = g(in * weights + biases). Leaves the inputs in `padded`. */
void glia_convolve(const glia_convolver *convolver, const glia_matrix *in, glia_pointwise function,
                   const glia_matrix *out);

/* The layer below, as in glia_affine_backward. `deltas.data` is NULL if it needs none. */
typedef struct glia_below {
    glia_pointwise function;
    glia_matrix outputs, deltas;
} glia_below;

/* Follows glia_convolve. Finds the deltas below, and then updates the weights and the biases. */
void glia_convolve_back(const glia_convolver *convolver, const glia_matrix *deltas,
                        const glia_below *below, const glia_update *update);

#endif
