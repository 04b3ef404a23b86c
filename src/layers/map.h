/* The grid of a self-organising map, and where its layer keeps things. */
#ifndef GLIA_LAYERS_MAP_H
#define GLIA_LAYERS_MAP_H

#include "layers/layer.h"

/* The rows of the layer's table, which has a column for each unit. Its answers come last. */
enum { GLIA_MAP_HITS, GLIA_MAP_CLUSTER, GLIA_MAP_ANSWERS };

/* A row of the layer's output has the winner's answers, and then these. */
enum { GLIA_MAP_WINNER, GLIA_MAP_SECOND, GLIA_MAP_DISTANCE, GLIA_MAP_EXTRAS };

/* Reads "20x10", or "50" for a chain. */
bool glia_grid_parse(glia_grid *grid, glia_span size, glia_error *error);

static inline size_t glia_grid_units(const glia_grid *grid) {
    return grid->width * grid->height;
}

/* Units that share a side lie 1 apart. */
void glia_grid_place(const glia_grid *grid, size_t unit, double *across, double *down);
bool glia_grid_adjoins(const glia_grid *grid, size_t a, size_t b);

/* Lists the units that share a side with one, and returns how many. */
size_t glia_grid_neighbours(const glia_grid *grid, size_t unit, size_t found[8]);

bool glia_lattice_new(glia_lattice *lattice, glia_arena *arena, const glia_grid *grid,
                      glia_neighborhood neighborhood, glia_error *error);

static inline size_t glia_map_answers(const glia_layer *layer) {
    return glia_shape_size(layer->out) - GLIA_MAP_EXTRAS;
}

/* A row's place, from the layer's outputs. */
glia_place glia_map_place(const glia_layer *layer, const float *parameters, const float *outputs);

/* A unit's hits or cluster, which is in range even in a damaged model. */
size_t glia_map_count(const glia_layer *layer, const float *parameters, size_t row, size_t unit);

bool glia_map_has_clusters(const glia_layer *layer, const float *parameters);

#endif
