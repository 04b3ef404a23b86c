/* One thread's room for solving a machine, from its dual to its probabilities. */
#ifndef GLIA_TRAIN_SVM_WORKER_H
#define GLIA_TRAIN_SVM_WORKER_H

#include "train/svm/descent.h"
#include "train/svm/machines.h"
#include "train/svm/smo.h"

typedef struct glia_worker {
    const glia_machines *machines;
    glia_dual dual;
    glia_smo *smo; /* Or else the descender serves. */
    glia_descender descender;
    double *cells;          /* A row of targets. */
    double *weights, *row;  /* For a linear kernel on the exact solver. */
    double *values, *signs; /* For probabilities. */
    glia_pulse pulse;
    size_t round, rounds; /* Of solving one machine. */
} glia_worker;

/* It still needs a solver and a pulse. */
bool glia_worker_new(glia_worker *worker, glia_arena *arena, const glia_machines *machines,
                     glia_error *error);

/* Allocates nothing. */
void glia_worker_solve(glia_worker *worker, size_t machine);

#endif
