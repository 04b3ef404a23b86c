/* The gradient of a long batch. It is cut into shards, which threads take whole, and their
 * gradients are added in order. The cut does not depend on the threads, so neither does any bit. */
#ifndef GLIA_TRAIN_SHARDS_H
#define GLIA_TRAIN_SHARDS_H

#include "train/desk.h"

enum { GLIA_MOST_SHARDS = 32 };

typedef struct glia_shards {
    const glia_engine *engine;
    glia_engine
        inner; /* Without the pool, unless there is one shard and threads share its products. */
    glia_desk *desks; /* One for each thread. */
    size_t count;     /* For the longest batch. */
    float *gradients; /* Of each shard but the first. */
} glia_shards;

/* For batches of at most `rows`. The shards must not move afterwards. */
bool glia_shards_new(glia_shards *shards, glia_arena *arena, const glia_engine *engine,
                     const glia_network *network, const glia_options *options, size_t rows,
                     glia_error *error);

/* Adds the gradient of the mean loss to `gradient`, and returns the sum of the losses. */
double glia_shards_gather(glia_shards *shards, glia_batch batch, glia_random noise,
                          float *gradient);

#endif
