/* Judging step units by the training rows that they get wrong, and the two variants of the
 * perceptron that end with other weights than the last. */
#ifndef GLIA_TRAIN_MISTAKES_H
#define GLIA_TRAIN_MISTAKES_H

#include "train/loop.h"

/* Gives the pocket its first weights, unless a checkpoint has. */
void glia_pocket_start(glia_loop *loop);

/* The next position in the epoch at which the pocket looks at the weights; SIZE_MAX without one. */
size_t glia_pocket_next(const glia_loop *loop);

/* Keeps the weights if they are better than any before (Gallant, 1990). */
void glia_pocket_offer(glia_loop *loop);

/* Whether the mean of the weights so far is what the run will end with, and gets rows wrong. */
bool glia_average_is_wrong(glia_loop *loop);

/* Puts the variant's weights in place, and for step units records their mistakes. */
void glia_mistakes_finish(glia_loop *loop);

#endif
