/* Draws AND, OR and XOR as SVG files. A perceptron's one line parts the first two, but not XOR, for
 * which a hidden layer bends the boundary. */
#include <glia.h>

#include <stdio.h>

static bool draw(const char *gate, const float targets[4], bool has_hidden_layer,
                 glia_error *error) {
    static const float inputs[] = {0, 0, 0, 1, 1, 0, 1, 1};
    const char *kind = has_hidden_layer ? "network" : "perceptron";
    glia_options options = glia_options_default();
    options.layers = has_hidden_layer ? "4:tanh" : NULL;
    options.optimizer = has_hidden_layer ? GLIA_OPTIMIZER_LBFGS : GLIA_OPTIMIZER_AUTO;

    char title[64];
    char path[64];
    snprintf(title, sizeof title, "%s, by a %s", gate, kind);
    snprintf(path, sizeof path, "%s-%s.svg", gate, kind);
    glia_data *data = glia_data_wrap(NULL, inputs, targets, 4, 2, 1, error);
    glia_model *model =
        data ? (has_hidden_layer ? glia_fit_mlp : glia_fit_perceptron)(data, &options, error)
             : NULL;
    bool ok = model && glia_plot_model(model, data, GLIA_PICTURE_REGIONS, path, title, error) &&
              puts(path) >= 0;
    snprintf(path, sizeof path, "%s-%s-weights.svg", gate, kind);
    ok = ok && glia_plot_model(model, NULL, GLIA_PICTURE_NETWORK, path, title, error) &&
         puts(path) >= 0;
    glia_model_free(model);
    glia_data_free(data);
    return ok;
}

int main(void) {
    const char *const gates[] = {"AND", "OR", "XOR"};
    const float targets[][4] = {{0, 0, 0, 1}, {0, 1, 1, 1}, {0, 1, 1, 0}};
    glia_error error;
    for (size_t i = 0; i < 6; i++) {
        if (!draw(gates[i / 2], targets[i / 2], i % 2, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
    }
    return 0;
}
