/* Keeping a run from ending worse than it began: by diverging, or by spoiling a solution. */
#ifndef GLIA_TRAIN_GUARD_H
#define GLIA_TRAIN_GUARD_H

#include "train/loop.h"

/* Of the present weights. */
double glia_mean_loss(glia_loop *loop, const glia_examples *examples);

bool glia_guard_start(glia_loop *loop, glia_error *error);

/* Fails if an epoch's loss or the weights have run away. */
bool glia_guard_check(const glia_loop *loop, double loss, glia_error *error);
bool glia_guard_finish(glia_loop *loop, glia_error *error);

#endif
