/* The layers of a support vector machine, and where they keep things. */
#ifndef GLIA_LAYERS_KERNEL_H
#define GLIA_LAYERS_KERNEL_H

#include "layers/layer.h"
#include "tensor/kernel_rows.h"

/* In the order of glia_kernel, after AUTO. */
#define GLIA_KERNEL_NAMES "linear|polynomial|gaussian|tanh"

static inline bool glia_is_kernel_layer(const glia_layer *layer) {
    return layer->kind == &glia_kernel_layer || layer->kind == &glia_sparse_kernel_layer;
}

/* The entry in a layer list. `postings` is GLIA_AUTO for dense vectors. */
void glia_kernel_layer_spell(char text[GLIA_LAYER_TEXT], glia_kernel_function function,
                             size_t vectors, size_t postings);

/* Of either kind of kernel layer. It has no room for sums yet. */
glia_vectors glia_layer_vectors(const glia_layer *layer, float *parameters);

static inline size_t glia_pair_count(size_t classes) {
    return classes * (classes - 1) / 2;
}

/* Pairs come in the order (0, 1), (0, 2), ..., (1, 2), ... */
typedef struct glia_pair {
    size_t negative, positive;
} glia_pair;

glia_pair glia_pair_at(size_t classes, size_t index);

/* The column of a vector's coefficient in the machine of its own class against another. */
static inline size_t glia_pair_column(size_t own, size_t other) {
    return other - (other > own);
}

#endif
