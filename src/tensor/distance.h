/* Squared distances from rows to centres, as |x|^2 + |c|^2 - 2 x.c with the product on the tile.
 * The three cancel where the rows lie far from the origin, so encoders centre such columns first.
 */
#ifndef GLIA_TENSOR_DISTANCE_H
#define GLIA_TENSOR_DISTANCE_H

#include "tensor/product.h"

/* The columns of a tensor that has at least two. Only the first `count` take part. */
typedef struct glia_centres {
    glia_tensor tensor;
    float *flat;
    size_t count;
    float *half_squares; /* -|c|^2 / 2, padded. */
} glia_centres;

/* Call this after the centres move. A single row has no need of it. */
void glia_centres_measure(const glia_centres *centres, const glia_engine *engine);

/* -|x - c|^2 / 2 for one row and every centre, by subtraction, which does not cancel. */
void glia_centres_subtract(const glia_centres *centres, const glia_engine *engine, const float *row,
                           float *out);

/* Whether the product would leave a Gaussian's exponent with too few digits. */
bool glia_centres_would_cancel(const glia_centres *centres, const float *sharpness);

/* out = exp(-sharpness |x - c|^2). The notes have GLIA_PANEL columns. */
void glia_find_gaussians(const glia_centres *centres, const glia_engine *engine,
                         const glia_distance_finish *finish, bool subtracts, const glia_matrix *in,
                         const glia_matrix *out);

/* The columns of the notes that a search needs. */
size_t glia_search_notes(size_t width, size_t count);

/* Notes each row's nearest centre and its squared distance, and with `both` the second nearest. It
 * runs on the calling thread. */
void glia_find_nearest(const glia_centres *centres, const glia_kernels *kernels,
                       const glia_matrix *in, const glia_matrix *notes, bool both);

#endif
