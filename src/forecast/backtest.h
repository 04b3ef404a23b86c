/* Scoring a forecast on values that its model has not seen, beside the naive one. */
#ifndef GLIA_FORECAST_BACKTEST_H
#define GLIA_FORECAST_BACKTEST_H

#include "forecast/windows.h"

/* Trains on the values before `first`, and predicts from each later point up to `end`. */
typedef struct glia_backtest {
    glia_context *context;
    const double *values;
    size_t first, end;
    double *predicted;       /* origins x steps */
    double loss, naive_loss; /* Mean squared errors, or the shares of wrong directions. */
    double mae, naive_mae;
    double gain_variance; /* Of what one origin gains on the naive forecast. */
    double lead;          /* The origins that it wins, less those that it loses. */
} glia_backtest;

size_t glia_backtest_origins(const glia_backtest *test, const glia_windows *windows);
bool glia_backtest_run(glia_backtest *test, const glia_windows *windows, glia_error *error);

#endif
