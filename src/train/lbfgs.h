/* L-BFGS (Nocedal, 1980) on the mean loss of all the rows, with the penalty. */
#ifndef GLIA_TRAIN_LBFGS_H
#define GLIA_TRAIN_LBFGS_H

#include "model/bytes.h"
#include "train/learner.h"

typedef struct glia_lbfgs glia_lbfgs;

/* It lives in the learner's arena, and keeps pointers to both arguments. */
glia_lbfgs *glia_lbfgs_new(glia_learner *learner, const glia_examples *examples, glia_error *error);

/* One step with its line search. Returns the sum of the rows' losses at the new weights. */
double glia_lbfgs_step(glia_lbfgs *lbfgs);

bool glia_lbfgs_has_converged(const glia_lbfgs *lbfgs);

/* Notes what is amiss with the fit of a single layer that has ended. */
void glia_lbfgs_remark(const glia_lbfgs *lbfgs, const glia_data *data);

double glia_lbfgs_usual_tolerance(size_t rows, size_t parameters);

/* Its part of a checkpoint. */
void glia_lbfgs_put(glia_writer *writer, const glia_lbfgs *lbfgs);
void glia_lbfgs_get(glia_reader *reader, glia_lbfgs *lbfgs);

#endif
