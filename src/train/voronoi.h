/* Giving each row to its nearest centre, and adding up each centre's rows. k-means and the batch
 * map are both made of these two steps. Neither holds a matrix of rows by centres, and neither's
 * result depends on the threads. */
#ifndef GLIA_TRAIN_VORONOI_H
#define GLIA_TRAIN_VORONOI_H

#include "layers/map.h"
#include "tensor/distance.h"
#include "train/examples.h"

typedef struct glia_tally {
    double loss;     /* The weighted sum of the squared distances over 2. */
    double distance; /* The plain sum. */
    size_t moved;    /* Rows whose centre is another than before. */
    size_t torn;     /* Rows whose two nearest centres do not adjoin. */
} glia_tally;

typedef struct glia_voronoi {
    const glia_engine *engine;
    const glia_examples *examples;
    glia_centres centres;
    uint32_t *owners; /* Of each example. */
    glia_matrix sums; /* A weighted sum of rows for each centre, */
    float *masses;    /* and their weight. */

    struct glia_voronoi_room *rooms; /* One for each thread. */
    size_t part_rows;
    glia_tally *tallies;      /* One for each part. */
    uint32_t *order, *starts; /* The examples by their owner. */
} glia_voronoi;

/* `centres` need not have its half_squares yet. */
bool glia_voronoi_new(glia_voronoi *voronoi, glia_arena *arena, const glia_engine *engine,
                      const glia_examples *examples, glia_centres centres, glia_error *error);

/* Counts the torn rows only if there is a grid. */
glia_tally glia_voronoi_assign(glia_voronoi *voronoi, const glia_grid *grid);

void glia_voronoi_add_up(glia_voronoi *voronoi);

#endif
