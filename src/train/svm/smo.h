/* The exact solver: sequential minimal optimisation inside working sets, with shrinking. */
#ifndef GLIA_TRAIN_SVM_SMO_H
#define GLIA_TRAIN_SVM_SMO_H

#include "train/svm/columns.h"
#include "train/svm/dual.h"

typedef struct glia_smo glia_smo;

/* Solving allocates nothing. `usual_bytes` steers shrinking in place of the cache's true size,
 * which depends on the threads. */
glia_smo *glia_smo_new(glia_arena *arena, const glia_kernel_problem *problem, size_t cache_bytes,
                       size_t usual_bytes, glia_error *error);

/* Starts from the dual's variables. `is_again` says that its rows are those of the last call. */
void glia_smo_solve(glia_smo *smo, glia_dual *dual, bool is_again, glia_pulse pulse);

#endif
