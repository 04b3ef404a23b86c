/* The optimiser's state from step to step, and the schedule of its rate. */
#ifndef GLIA_TRAIN_OPTIMIZER_H
#define GLIA_TRAIN_OPTIMIZER_H

#include "model/network.h"

typedef struct glia_optimizer_state {
    float *first, *second; /* Flat arrays of moments; NULL where the optimiser has none. */
    uint64_t steps;
    double beta1_power, beta2_power; /* Each beta to the power of `steps`. */
} glia_optimizer_state;

/* The options must be resolved, here and below. */
bool glia_optimizer_new(glia_optimizer_state *state, glia_arena *arena, const glia_network *network,
                        const glia_options *options, glia_error *error);

/* Counts a step, and returns what the kernels need to take it. */
glia_step glia_optimizer_advance(glia_optimizer_state *state, const glia_options *options,
                                 double rate);

/* The rate in `epoch`, from 0, with `done` of all the steps behind. */
double glia_scheduled_rate(const glia_options *options, size_t epoch, double done);

#endif
