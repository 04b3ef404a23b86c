/* Training a self-organising map: its batch step, its online rule, and the survey of the result. */
#ifndef GLIA_TRAIN_MAPPER_H
#define GLIA_TRAIN_MAPPER_H

#include "model/model.h"
#include "train/voronoi.h"

typedef struct glia_mapper {
    glia_model *model;
    const glia_options *options;
    const glia_layer *layer;
    size_t padded; /* The units, rounded up to a panel. */
    glia_lattice lattice;
    glia_voronoi voronoi;
    float *fence; /* For the Mexican hat, the least and then the greatest weight of each input. */
    glia_organising online; /* The online rule's room. */
    glia_matrix shares;     /* The batch step's: the neighbourhoods of some units, */
    glia_matrix sums;       /* and those units' sums; */
    float *totals;          /* the sum of both products, laid out as the codebook. */
} glia_mapper;

/* It keeps pointers to its arguments. */
glia_mapper *glia_mapper_new(glia_arena *arena, const glia_engine *engine, glia_model *model,
                             const glia_options *options, const glia_examples *examples,
                             glia_error *error);

/* The radius when `done` of the run is behind. */
double glia_map_radius(const glia_options *options, double done);

/* Moves each unit to the mean of all the rows, weighted by its closeness to their winners. This and
 * the next return the sum of the squared distances to the winners, over 2. */
double glia_mapper_take_batch(glia_mapper *mapper, double radius);

/* w += rate h (x - w) for each of the encoded rows in turn. `weights` may be NULL. */
double glia_mapper_take_rows(glia_mapper *mapper, glia_matrix rows, const float *rates,
                             const float *radii, const float *weights);

/* Fills the layer's table and the history's errors for the present codebook. */
bool glia_mapper_survey(glia_mapper *mapper, glia_error *error);

#endif
