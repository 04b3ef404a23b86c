/* The rows that a solver still looks at, and which of their variables can move. */
#ifndef GLIA_TRAIN_SVM_ACTIVE_H
#define GLIA_TRAIN_SVM_ACTIVE_H

#include "simd/kernels.h"
#include "train/svm/dual.h"

/* The bits of a variable's state. */
enum { GLIA_RISES = 1, GLIA_FALLS = 2, GLIA_SECOND_GROUP = 4, GLIA_CHOSEN = 8 };

typedef struct glia_active {
    glia_dual *dual;
    uint8_t *states;  /* By variable. */
    uint32_t *keys;   /* Places in the dual's rows. */
    uint32_t *places; /* The other way round. */
    double *sums;     /* Padded. */
    size_t count;
    size_t free;   /* The variables that are at neither bound. */
    double square; /* The sum of all their squares. */
    double tops[2],
        bottoms[2]; /* Each group's highest score that can rise, and lowest that can fall. */
} glia_active;

static inline uint8_t glia_state_of(const glia_dual *dual, size_t variable) {
    const double limit = dual->limits[variable];
    const double beta = dual->betas[variable];
    return (uint8_t)((beta < glia_upper_bound(limit) ? GLIA_RISES : 0) |
                     (beta > glia_lower_bound(limit) ? GLIA_FALLS : 0) |
                     (dual->has_groups && limit < 0 ? GLIA_SECOND_GROUP : 0));
}

static inline bool glia_is_free(unsigned state) {
    return (state & (GLIA_RISES | GLIA_FALLS)) == (GLIA_RISES | GLIA_FALLS);
}

static inline size_t glia_group_of(unsigned state) {
    return (state & GLIA_SECOND_GROUP) != 0;
}

/* Finds the tops and the bottoms, and returns the larger gap between them. */
double glia_active_survey(glia_active *active);

/* The rest need a survey. A level lies between a group's top and bottom. */
double glia_active_level(const glia_active *active, size_t group);

/* Whether none of a row's variables is in any pair that could gain. */
bool glia_active_is_idle(const glia_active *active, size_t place);

typedef struct glia_violator {
    double score;
    uint32_t variable;
} glia_violator;

/* Finds up to `most` variables of a group that are not chosen, and would gain the most by moving in
 * a direction, GLIA_RISES or GLIA_FALLS. Returns how many. */
size_t glia_active_violators(const glia_active *active, size_t group, unsigned direction,
                             glia_violator *found, size_t most);

/* Sets the dual's bias and radius. */
void glia_active_conclude(const glia_active *active);

#endif
