/* The optimiser's state from step to step, and the schedule of its rate. */
#ifndef GLIA_TRAIN_OPTIMIZER_H
#define GLIA_TRAIN_OPTIMIZER_H

#include "model/network.h"

typedef struct glia_optimizer_state {
    glia_rule rule;
    float *first, *second; /* Flat arrays of moments; NULL where the optimiser has none. */
    /* For averaging: the sum of each move times the steps before it. The weights less trail / steps
     * are their mean over the steps (Daume, 2006). */
    float *trail;
    double penalty; /* The option l2, for each unit of the rows' weight. */
    uint64_t steps;
    double beta1_power, beta2_power; /* Each beta to the power of `steps`. */
} glia_optimizer_state;

/* The options must be resolved, here and below. */
bool glia_optimizer_new(glia_optimizer_state *state, glia_arena *arena, const glia_network *network,
                        const glia_options *options, glia_error *error);

/* The multiple of each weight that is added to its gradient. */
double glia_optimizer_l2(const glia_optimizer_state *state, const glia_options *options);

/* Counts a step, and returns what the kernels need to take it. */
glia_step glia_optimizer_advance(glia_optimizer_state *state, const glia_options *options,
                                 double rate);

/* Where a run stands in its schedule. */
typedef struct glia_timetable {
    const glia_options *options;
    size_t epoch; /* From 0. */
    double steps; /* Of all the epochs. */
} glia_timetable;

double glia_timetable_rate(const glia_timetable *timetable, uint64_t step);
void glia_timetable_rates(const glia_timetable *timetable, uint64_t first, float *rates,
                          size_t count);

#endif
