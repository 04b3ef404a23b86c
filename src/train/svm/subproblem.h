/* A working set: the variables that are optimised together, on their own small kernel matrix,
 * before the scores of the rest are brought up to date (Joachims, 1999; Wen et al., 2018). */
#ifndef GLIA_TRAIN_SVM_SUBPROBLEM_H
#define GLIA_TRAIN_SVM_SUBPROBLEM_H

#include "train/svm/active.h"
#include "train/svm/cache.h"

/* Rows whose coefficients have changed, and by how much. */
typedef struct glia_moves {
    uint32_t keys[GLIA_CACHE_BATCH];
    double lengths[GLIA_CACHE_BATCH];
    size_t count;
} glia_moves;

typedef struct glia_subproblem {
    size_t capacity;
    uint32_t *members; /* Variables. */
    size_t count;
    glia_violator *candidates;

    /* By seat. Each group is padded with seats that cannot move. */
    glia_working_set set;
    uint32_t *seated, *rows, *columns, *missing;
    glia_columns near;
    double usual_value; /* The mean size of the diagonal. */
} glia_subproblem;

bool glia_subproblem_new(glia_subproblem *part, glia_arena *arena,
                         const glia_kernel_problem *problem, glia_error *error);

/* Chooses a set, optimises it, and lists what moved. `gap` is from a survey. Returns the steps. */
size_t glia_subproblem_solve(glia_subproblem *part, glia_active *active, const glia_cache *cache,
                             double gap, double tolerance, glia_moves *moves);

#endif
