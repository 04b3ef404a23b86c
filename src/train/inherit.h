/* The options that further training takes over from the training before. */
#ifndef GLIA_TRAIN_INHERIT_H
#define GLIA_TRAIN_INHERIT_H

#include "train/options.h"

/* Further training keeps the batch, the loss, the penalty and the optimiser of the history, where
 * the options do not choose them. A perceptron thus keeps its rule. */
bool glia_options_inherit(glia_options *options, const glia_history *history, glia_error *error);

/* The same for a map, which goes on at the radius that it ended with. */
bool glia_options_inherit_map(glia_options *options, const glia_history *history,
                              glia_error *error);

#endif
