/* Linear regression solved exactly, by the normal equations in double precision. */
#ifndef GLIA_TRAIN_LEAST_SQUARES_H
#define GLIA_TRAIN_LEAST_SQUARES_H

#include "train/loop.h"

/* As glia_train, for a network of one linear layer. Where columns depend on each other, it finds
 * the shortest of the solutions. */
bool glia_solve_least_squares(glia_training *training, glia_error *error);

#endif
