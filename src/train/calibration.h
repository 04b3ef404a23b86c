/* Turning least-squares scores for classes into probabilities. */
#ifndef GLIA_TRAIN_CALIBRATION_H
#define GLIA_TRAIN_CALIBRATION_H

#include "train/ridge.h"

/* The last layer holds the ridge's solution for targets of 0 and 1. Multiplies it by the gain that
 * gives its softmax or sigmoid the least cross-entropy, which changes no decision. */
bool glia_calibrate(const glia_training *training, const glia_ridge *ridge, glia_arena *scratch,
                    glia_error *error);

#endif
