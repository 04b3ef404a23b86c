/* Running a row of doubles, which can hold what a float cannot, such as a time to the second. */
#ifndef GLIA_MODEL_RUNNER_H
#define GLIA_MODEL_RUNNER_H

#include "glia.h"

/* Where to put the row's cells, one for each input. */
double *glia_runner_cells(glia_runner *runner, glia_error *error);

/* As glia_runner_run and glia_runner_decide, on those cells. */
const float *glia_runner_run_cells(glia_runner *runner);
const float *glia_runner_decide_cells(glia_runner *runner);

#endif
