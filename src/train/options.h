/* One table describes every training option, for parsing, checking, recording and the tool. */
#ifndef GLIA_TRAIN_OPTIONS_H
#define GLIA_TRAIN_OPTIONS_H

#include "model/model.h"

/* Each option is in one group, and each call accepts some groups. */
typedef enum glia_option_group {
    GLIA_OPTIONS_ALWAYS = 1 << 0,
    GLIA_OPTIONS_COLUMNS = 1 << 1, /* What a schema is fitted by. */
    GLIA_OPTIONS_WEIGHTS = 1 << 2,
    GLIA_OPTIONS_LAYERS = 1 << 3,
    GLIA_OPTIONS_OUTPUT = 1 << 4,
    GLIA_OPTIONS_START = 1 << 5,
    GLIA_OPTIONS_LOSS = 1 << 6,
    GLIA_OPTIONS_PENALTY = 1 << 7,
    GLIA_OPTIONS_RATE = 1 << 8,
    GLIA_OPTIONS_OPTIMIZER = 1 << 9,
    GLIA_OPTIONS_STEPS = 1 << 10,  /* Batches and the schedule. */
    GLIA_OPTIONS_EPOCHS = 1 << 11, /* When to stop. */
    GLIA_OPTIONS_FILES = 1 << 12,  /* They leave no mark on the model, and are not recorded. */
    GLIA_OPTIONS_SOLVER = 1 << 13,
    GLIA_OPTIONS_MULTICLASS = 1 << 14,
    GLIA_OPTIONS_PERCEPTRON = 1 << 15,
    GLIA_OPTIONS_NOISE = 1 << 16,
    GLIA_OPTIONS_VALIDATION = 1 << 17,
    GLIA_OPTIONS_RBF = 1 << 18,
    GLIA_OPTIONS_GRID = 1 << 19,
    GLIA_OPTIONS_MAP = 1 << 20,
    GLIA_OPTIONS_CENTERS = 1 << 21,
    GLIA_OPTIONS_SVM = 1 << 22,
    GLIA_OPTIONS_DUAL = 1 << 23, /* An SVM's, but not by steps. */
    GLIA_OPTIONS_TUBE = 1 << 24,
    GLIA_OPTIONS_SHAPE = 1 << 25,
    GLIA_OPTIONS_IMAGES = 1 << 26,
    GLIA_OPTIONS_REFIT = 1 << 27,

    GLIA_OPTIONS_DESCENT =
        GLIA_OPTIONS_LOSS | GLIA_OPTIONS_TUBE | GLIA_OPTIONS_RATE | GLIA_OPTIONS_OPTIMIZER,
    GLIA_OPTIONS_LOOP = GLIA_OPTIONS_WEIGHTS | GLIA_OPTIONS_RATE | GLIA_OPTIONS_STEPS |
                        GLIA_OPTIONS_EPOCHS | GLIA_OPTIONS_VALIDATION | GLIA_OPTIONS_FILES,
    GLIA_OPTIONS_FIT = GLIA_OPTIONS_COLUMNS | GLIA_OPTIONS_START | GLIA_OPTIONS_LOOP,
    GLIA_OPTIONS_NETWORK = GLIA_OPTIONS_FIT | GLIA_OPTIONS_LAYERS | GLIA_OPTIONS_OUTPUT |
                           GLIA_OPTIONS_DESCENT | GLIA_OPTIONS_PENALTY
} glia_option_group;

/* Copies the caller's options, or the defaults for NULL, and checks each one that is set.
 * `subject` is what the others do not apply to, such as "a perceptron". */
bool glia_options_accept(glia_options *options, const glia_options *given, unsigned groups,
                         const char *subject, glia_error *error);

/* Whether any option of these groups is set. */
bool glia_options_has(const glia_options *options, unsigned groups);

/* Stores the options that are set as the history's settings. */
bool glia_options_record(const glia_options *options, glia_history *history, glia_error *error);

/* Sets the options that a history recorded, and fails if one is already set otherwise. They then
 * point into the history. */
bool glia_options_restore(glia_options *options, const glia_history *history, glia_error *error);

/* The value that a history has for an option, or NULL. */
const char *glia_recorded_option(const glia_history *history, const char *name);

/* Sets each of the options, "a|b", that is unset and was recorded. */
bool glia_options_adopt(glia_options *options, const glia_history *history, const char *names,
                        glia_error *error);

#endif
