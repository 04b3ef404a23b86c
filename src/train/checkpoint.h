/* Checkpoints: a model file with one more section, which holds the state of the run. */
#ifndef GLIA_TRAIN_CHECKPOINT_H
#define GLIA_TRAIN_CHECKPOINT_H

#include "train/loop.h"

/* Reads options->resume, if it is set, and takes the options from it. The caller frees the model.
 */
bool glia_checkpoint_open(glia_checkpoint *checkpoint, glia_arena *scratch, glia_options *options,
                          glia_error *error);

/* Puts a loop that has just been set up into the state of the resumed run. */
bool glia_checkpoint_restore(glia_loop *loop, glia_error *error);

bool glia_checkpoint_save(glia_loop *loop, glia_error *error);

#endif
