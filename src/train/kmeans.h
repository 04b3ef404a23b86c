/* k-means (Lloyd, 1982) from the start of k-means++ (Arthur and Vassilvitskii, 2007). */
#ifndef GLIA_TRAIN_KMEANS_H
#define GLIA_TRAIN_KMEANS_H

#include "train/voronoi.h"

typedef struct glia_kmeans {
    glia_voronoi voronoi; /* Its centres are the result. */
    double loss;
} glia_kmeans;

/* The start is chosen among the first examples, so they should be in random order. It ends after
 * `rounds`, or when next to no row changes its centre. With no rounds it has no owners or loss. */
bool glia_kmeans_run(glia_kmeans *kmeans, glia_arena *arena, const glia_engine *engine,
                     const glia_examples *examples, size_t count, size_t rounds,
                     glia_random *random, glia_error *error);

#endif
