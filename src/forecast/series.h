/* One column of a data set, in order of time and without its gaps. */
#ifndef GLIA_FORECAST_SERIES_H
#define GLIA_FORECAST_SERIES_H

#include "data/dataset.h"

/* Fills the forecast's column, count, history and times. */
bool glia_take_series(glia_forecast *forecast, glia_arena *arena, const glia_data *data,
                      const char *target, const char *time, glia_error *error);

#endif
