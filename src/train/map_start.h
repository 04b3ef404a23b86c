/* The first codebook of a map. */
#ifndef GLIA_TRAIN_MAP_START_H
#define GLIA_TRAIN_MAP_START_H

#include "train/loop.h"

/* From sampled rows, or spread over the plane of the first two principal components. */
bool glia_start_map(const glia_training *training, glia_error *error);

#endif
