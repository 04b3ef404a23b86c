/* The one problem behind every kind of support vector machine:
 *
 *     minimise b'Kb / 2 - aims'b,  with each b between 0 and its limit, and their sum unchanged.
 *
 * A variable b is the textbook's alpha times its label, and its score, aim - Kb, is the objective's
 * slope downhill. At the optimum no variable that can rise scores more than one that can fall. With
 * groups, the variables of positive and of negative limits each keep their own sum. */
#ifndef GLIA_TRAIN_SVM_DUAL_H
#define GLIA_TRAIN_SVM_DUAL_H

#include "base/memory.h"

typedef struct glia_dual {
    uint32_t *rows; /* Of the data. */
    size_t count;
    size_t sides; /* Variables for each row, side by side: two for regression. */
    bool has_groups;
    double *limits, *aims, *betas;
    double tolerance;
    size_t most_steps;

    /* A solver's results. */
    double *sums; /* Kb for each row. */
    double bias;
    double radius; /* With groups: half of what the scores of the negative one lie above the
                      other's. */
    double noise;  /* What rounding the kernel's values adds to a sum. */
    bool has_converged;
} glia_dual;

static inline double glia_dual_coefficient(const glia_dual *dual, size_t row) {
    return dual->sides == 1 ? dual->betas[row] : dual->betas[2 * row] + dual->betas[2 * row + 1];
}

/* A solver tells of the multiply-adds since its last call, and of the share of the problem that is
 * done, and hears whether to go on. */
typedef struct glia_pulse {
    bool (*beat)(void *user, double work, double fraction);
    void *user;
} glia_pulse;

/* A gap closes by about a constant factor for each stretch of work. */
static inline double glia_gap_fraction(double first, double present, double tolerance) {
    return first > tolerance ? fmin(1, fmax(0, log(first / present) / log(first / tolerance))) : 1;
}

#endif
