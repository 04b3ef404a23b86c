/* Making some training rows the vectors of a kernel layer. */
#ifndef GLIA_TRAIN_LANDMARKS_H
#define GLIA_TRAIN_LANDMARKS_H

#include "model/network.h"
#include "train/examples.h"

/* The entry in a layer list that holds these rows. A layer has at least two vectors. */
void glia_landmarks_spell(char text[GLIA_LAYER_TEXT], glia_kernel_function function,
                          const glia_examples *rows);

/* Into the network's first layer. Any further vectors are left alone. */
bool glia_landmarks_store(const glia_network *network, const glia_examples *rows,
                          glia_arena *scratch, glia_error *error);

/* If the network starts with a kernel layer, fills it with random rows. */
bool glia_landmarks_sample(const glia_network *network, const glia_examples *examples,
                           uint64_t seed, glia_arena *scratch, glia_error *error);

#endif
