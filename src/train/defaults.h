/* Making the choices that the options leave to glia, and refusing those that contradict each other.
 * An option that has no effect stays unset. docs/training.md lists the results. */
#ifndef GLIA_TRAIN_DEFAULTS_H
#define GLIA_TRAIN_DEFAULTS_H

#include "data/schema.h"

static inline void glia_default_real(double *option, double value) {
    *option = isnan(*option) ? value : *option;
}

static inline void glia_default_count(size_t *option, size_t value) {
    *option = *option == GLIA_AUTO ? value : *option;
}

static inline bool glia_is_textbook(const glia_options *options) {
    return options->textbook == GLIA_YES;
}

/* Whether the optimiser takes one step an epoch. */
static inline bool glia_takes_all_rows(const glia_options *options) {
    return options->optimizer == GLIA_OPTIMIZER_RPROP ||
           options->optimizer == GLIA_OPTIMIZER_LBFGS || options->solver == GLIA_SOLVER_BATCH;
}

/* Trains on all the rows, unless the options speak of validation. */
static inline void glia_default_no_validation(glia_options *options) {
    if (!options->validation_data && options->patience == GLIA_AUTO)
        glia_default_real(&options->validation, 0);
}

static inline void glia_default_init(glia_options *options, glia_init init) {
    if (options->init == GLIA_INIT_AUTO && isnan(options->init_range))
        options->init = init;
}

/* Fails if an option is set that means something only with another choice. */
bool glia_option_needs(bool is_set, bool holds, const char *name, const char *choice,
                       glia_error *error);

bool glia_resolve_start(glia_options *options, glia_error *error);

/* The loss for the schema's output, the optimiser, and the seed. */
bool glia_resolve_descent(glia_options *options, const glia_schema *schema, glia_error *error);

/* The batch, the epochs, the schedule and when to stop, for `rows` usable rows. */
bool glia_resolve_loop(glia_options *options, size_t rows, glia_error *error);

#endif
