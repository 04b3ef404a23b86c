/* Solving an RBF network: its centres, its widths, and its outputs by ridge regression. */
#ifndef GLIA_TRAIN_RBF_H
#define GLIA_TRAIN_RBF_H

#include "train/loop.h"

/* For a radial layer and a dense one. Sets the options `width` and `l2` if they are open. `centres`
 * are the user's own, or NULL. With `records` it fills the history. */
bool glia_solve_rbf(glia_training *training, const glia_examples *centres, bool records,
                    glia_error *error);

#endif
