/* A series as sliding windows, and a model that is fitted to them. Both the inputs and the target
 * are measured from the window's last value, so a series can leave its training range. */
#ifndef GLIA_FORECAST_WINDOWS_H
#define GLIA_FORECAST_WINDOWS_H

#include "base/memory.h"

typedef struct glia_windows {
    glia_fitter *fit;
    const glia_options *options;
    size_t length;
    bool has_level; /* The last value is an input too. */
    bool of_direction;
    size_t horizon;
} glia_windows;

/* Learns from the first `count` values alone. */
glia_model *glia_windows_fit(const glia_windows *windows, glia_context *context,
                             const double *values, size_t count, glia_error *error);

/* For each of `count` windows, the first of which ends just before `next`, stores the `horizon`
 * values that follow; or for a direction one value, 1 for a rise and else -1. */
bool glia_windows_predict(const glia_windows *windows, const glia_model *model,
                          glia_context *context, const double *next, size_t count,
                          double *predicted, glia_error *error);

#endif
