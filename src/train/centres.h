/* Placing the centres of radial layers on the data, and giving them widths. */
#ifndef GLIA_TRAIN_CENTRES_H
#define GLIA_TRAIN_CENTRES_H

#include "model/network.h"
#include "train/examples.h"

typedef struct glia_placing {
    glia_arena *scratch;
    const glia_engine *engine;
    const glia_layer *layer;
    float *parameters;
    glia_random random;
    double *spacings; /* Set by glia_space_centres: from each centre to those nearest, */
    double spacing;   /* their mean, */
    double closest;   /* and the least distance between two that differ. */
} glia_placing;

/* `init` is a sample or a kind of k-means; AUTO takes the first examples as they stand. */
bool glia_place_centres(glia_placing *placing, const glia_examples *examples, glia_init init,
                        glia_error *error);

bool glia_space_centres(glia_placing *placing, glia_error *error);

/* Makes each width, or the shared one, this multiple of the spacing. */
void glia_set_widths(const glia_placing *placing, double multiple);

/* Does all three for each radial layer of a network, on what the layers below it make of the rows.
 */
bool glia_place_radial_layers(const glia_network *network, const glia_examples *examples,
                              uint64_t seed, glia_context *context, glia_error *error);

#endif
