/* Making the choices that the options leave to glia, and refusing those that contradict each other.
 * An option that has no effect stays unset. docs/training.md lists the results. */
#ifndef GLIA_TRAIN_DEFAULTS_H
#define GLIA_TRAIN_DEFAULTS_H

#include "glia.h"

static inline void glia_default_real(double *option, double value) {
    *option = isnan(*option) ? value : *option;
}

static inline void glia_default_count(size_t *option, size_t value) {
    *option = *option == GLIA_AUTO ? value : *option;
}

bool glia_resolve_start(glia_options *options, glia_error *error);

/* The loss for an output layer, the optimiser, and the seed. */
bool glia_resolve_descent(glia_options *options, glia_activation output, glia_error *error);

/* The batch, the epochs, the schedule and when to stop, for `rows` usable rows. */
bool glia_resolve_loop(glia_options *options, size_t rows, glia_error *error);

#endif
