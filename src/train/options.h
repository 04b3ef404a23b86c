/* One table describes every training option, for parsing, checking, recording and the tool. */
#ifndef GLIA_TRAIN_OPTIONS_H
#define GLIA_TRAIN_OPTIONS_H

#include "model/model.h"

/* Each option is in one group, and each call accepts some groups. */
typedef enum glia_option_group {
    GLIA_OPTIONS_COLUMNS = 1 << 0, /* What a schema is fitted by. */
    GLIA_OPTIONS_NETWORK = 1 << 1,
    GLIA_OPTIONS_START = 1 << 2,
    GLIA_OPTIONS_SEED = 1 << 3,
    GLIA_OPTIONS_RATE = 1 << 4,
    GLIA_OPTIONS_DESCENT = 1 << 5, /* The loss and the optimiser. */
    GLIA_OPTIONS_LOOP = 1 << 6,
    GLIA_OPTIONS_FILES = 1 << 7, /* They leave no mark on the model, and are not recorded. */
    GLIA_OPTIONS_ALL = (1 << 8) - 1
} glia_option_group;

/* Copies the caller's options, or the defaults for NULL, and checks each one that is set.
 * `subject` is what the others do not apply to, such as "a perceptron". */
bool glia_options_accept(glia_options *options, const glia_options *given, unsigned groups,
                         const char *subject, glia_error *error);

/* Stores the options that are set as the history's settings. */
bool glia_options_record(const glia_options *options, glia_history *history, glia_error *error);

/* Sets the options that a history recorded, and fails if one is already set otherwise. They then
 * point into the history. */
bool glia_options_restore(glia_options *options, const glia_history *history, glia_error *error);

/* Further training keeps the batch, the loss and the optimiser of the history, where the options do
 * not choose them. A perceptron thus keeps its rule. */
bool glia_options_inherit(glia_options *options, const glia_history *history, glia_error *error);

#endif
