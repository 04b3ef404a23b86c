/* Draws some activation functions in activations.svg, each by running a neuron of one weight, 1. */
#include <glia.h>

#include <stdio.h>

enum { POINTS = 401, FUNCTIONS = 6 };

static bool trace(const char *name, const double *x, double *y, glia_error *error) {
    const float weight = 1;
    char layer[40];
    snprintf(layer, sizeof layer, "1:%s", name);
    glia_model *neuron = glia_model_new(NULL, 1, layer, NULL, error);
    glia_runner *runner = neuron && glia_model_set_weights(neuron, 0, &weight, NULL, error)
                              ? glia_runner_new(neuron, error)
                              : NULL;
    const bool ok = runner != NULL;
    for (size_t i = 0; ok && i < POINTS; i++)
        y[i * FUNCTIONS] = (double)*glia_runner_run(runner, &(float){(float)x[i]});
    glia_runner_free(runner);
    glia_model_free(neuron);
    return ok;
}

int main(void) {
    const char *const names[FUNCTIONS] = {"sigmoid",        "tanh", "relu",
                                          "leaky-relu:0.2", "gelu", "step"};
    static double x[POINTS];
    static double y[POINTS * FUNCTIONS];
    const glia_chart chart = {
        "Activation functions", "sum", "output", x, y, POINTS, FUNCTIONS, names};
    for (size_t i = 0; i < POINTS; i++)
        x[i] = (double)i / 80 - 3;

    glia_error error;
    bool ok = true;
    for (size_t k = 0; ok && k < FUNCTIONS; k++)
        ok = trace(names[k], x, y + k, &error);
    ok = ok && glia_plot_lines(&chart, "activations.svg", &error);
    puts(ok ? "activations.svg" : error.message);
    return ok ? 0 : 1;
}
