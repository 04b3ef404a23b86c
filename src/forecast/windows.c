#include "forecast/windows.h"

#include "base/error.h"

#include <string.h>

static size_t input_count(const glia_windows *windows) {
    return windows->length - 1 + windows->has_level;
}

static void encode(const glia_windows *windows, const double *window, double *inputs) {
    const double last = window[windows->length - 1];
    for (size_t i = 0; i < input_count(windows); i++)
        inputs[i] = i + 1 < windows->length ? window[i] - last : last;
}

glia_model *glia_windows_fit(const glia_windows *windows, glia_context *context,
                             const double *values, size_t count, glia_error *error) {
    const size_t ahead = windows->of_direction ? windows->horizon : 1;
    const size_t rows = count + 1 - windows->length - ahead;
    const size_t width = input_count(windows);
    glia_arena scratch = {.context = context};
    double *inputs = glia_allocate(&scratch, rows, (width + 1) * sizeof *inputs, error);
    if (!inputs)
        return NULL;
    double *targets = inputs + rows * width;
    for (size_t row = 0; row < rows; row++) {
        const double *last = values + row + windows->length - 1;
        encode(windows, values + row, inputs + row * width);
        targets[row] = !windows->of_direction ? last[1] - *last : last[ahead] > *last ? 1 : -1;
    }
    const glia_array arrays[] = {
        {.values = inputs, .type = GLIA_TYPE_DOUBLE, .columns = width},
        {.values = targets, .type = GLIA_TYPE_DOUBLE, .columns = 1, .is_target = true}};
    glia_options options = *windows->options;
    options.task = windows->of_direction ? GLIA_TASK_CLASSIFICATION : GLIA_TASK_REGRESSION;
    glia_data *data = glia_data_from_arrays(context, arrays, GLIA_COUNT(arrays), rows, error);
    glia_model *model = data ? windows->fit(data, &options, error) : NULL;
    glia_data_free(data);
    glia_arena_free(&scratch);
    return model;
}

static glia_predictions *predict_rows(const glia_model *model, glia_context *context,
                                      const double *inputs, size_t rows, size_t width,
                                      glia_error *error) {
    const glia_array array = {.values = inputs, .type = GLIA_TYPE_DOUBLE, .columns = width};
    glia_data *data = glia_data_from_arrays(context, &array, 1, rows, error);
    glia_predictions *predictions = data ? glia_model_predict(model, data, error) : NULL;
    glia_data_free(data);
    return predictions;
}

/* Each path is a window followed by its predictions, which feed the later steps. */
bool glia_windows_predict(const glia_windows *windows, const glia_model *model,
                          glia_context *context, const double *next, size_t count,
                          double *predicted, glia_error *error) {
    const size_t steps = windows->of_direction ? 1 : windows->horizon;
    const size_t width = input_count(windows);
    const size_t span = windows->length + steps;
    glia_arena scratch = {.context = context};
    double *paths = glia_allocate(&scratch, count, (span + width) * sizeof *paths, error);
    bool ok = paths != NULL;
    for (size_t row = 0; ok && row < count; row++)
        memcpy(paths + row * span, next + row - windows->length, windows->length * sizeof *paths);
    for (size_t step = 0; ok && step < steps; step++) {
        double *inputs = paths + count * span;
        for (size_t row = 0; row < count; row++)
            encode(windows, paths + row * span + step, inputs + row * width);
        glia_predictions *changes = predict_rows(model, context, inputs, count, width, error);
        ok = changes != NULL;
        for (size_t row = 0; ok && row < count; row++) {
            double *value = paths + row * span + windows->length + step;
            *value = changes->values[row] + (windows->of_direction ? 0 : value[-1]);
            predicted[row * steps + step] = *value;
        }
        glia_predictions_free(changes);
    }
    glia_arena_free(&scratch);
    return ok;
}
