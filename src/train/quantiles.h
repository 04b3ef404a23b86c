/* Laying the bins of a first layer over the quantiles of the training rows. */
#ifndef GLIA_TRAIN_QUANTILES_H
#define GLIA_TRAIN_QUANTILES_H

#include "model/network.h"
#include "train/examples.h"

/* How many bins the inputs can use, with at most `each` for one. */
bool glia_count_bins(const glia_examples *examples, size_t each, size_t *count, glia_arena *scratch,
                     glia_error *error);

/* Does nothing for a network that starts otherwise. */
bool glia_place_bins(const glia_network *network, const glia_examples *examples,
                     glia_arena *scratch, glia_error *error);

#endif
