/* Steps for a first layer that is fed sparse rows. Only the weights of the features in the batch
 * move, and only their moments are kept up, so a step costs time by the non-zeros. To make up for
 * the steps that it misses, a feature's decay is divided by its chance of being in a batch. */
#ifndef GLIA_TRAIN_LAZY_H
#define GLIA_TRAIN_LAZY_H

#include "train/examples.h"

typedef struct glia_lazy {
    glia_tensor weights;
    float *rarities; /* The inverse of that chance. NULL if steps are not lazy. */
    bool *is_listed;
    uint32_t *listed; /* The features of the batch. */
    size_t count;
} glia_lazy;

bool glia_lazy_new(glia_lazy *lazy, glia_arena *arena, glia_tensor weights,
                   const glia_examples *examples, size_t batch, glia_error *error);

void glia_lazy_list(glia_lazy *lazy, glia_csr batch);

/* `step` is for the tensor, and the other arrays are flat. */
void glia_lazy_step(const glia_lazy *lazy, const glia_kernels *kernels, const glia_step *step,
                    float *flat, const float *gradient);

/* Zeroes the listed features' gradient, and empties the list. */
void glia_lazy_clear(glia_lazy *lazy, float *gradient);

#endif
