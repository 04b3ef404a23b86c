/* No straight line parts XOR's true rows from its false, so the perceptron fails on it. A network
 * with one hidden layer of tanh units succeeds. */
#include <glia.h>

#include <stdio.h>

static const float inputs[] = {0, 0, 0, 1, 1, 0, 1, 1};
static const float targets[] = {0, 1, 1, 0};

/* Prints a model's answers and frees it. Returns how many are right, or -1 after a failure. */
static int show(const char *title, glia_model *model, const glia_data *data, glia_error *error) {
    glia_predictions *answers = model ? glia_model_predict(model, data, error) : NULL;
    int right = answers ? 0 : -1;
    if (answers)
        printf("%s on XOR, after %zu epochs:\n", title, glia_model_describe(model).epochs);
    else
        fprintf(stderr, "%s\n", error->message);
    for (size_t row = 0; answers && row < 4; row++) {
        const bool is_right = answers->values[row] == (double)targets[row];
        printf("  %d XOR %d = %s%s\n", (int)inputs[2 * row], (int)inputs[2 * row + 1],
               answers->labels[row], is_right ? "" : "  (wrong)");
        right += is_right;
    }
    glia_predictions_free(answers);
    glia_model_free(model);
    return right;
}

int main(void) {
    glia_error error;
    glia_data *data = glia_data_wrap(NULL, inputs, targets, 4, 2, 1, &error);
    if (!data) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const int by_line =
        show("The perceptron", glia_fit_perceptron(data, NULL, &error), data, &error);

    glia_options options = glia_options_default();
    options.layers = "8:tanh";
    options.learning_rate = 0.05;
    const int by_network =
        show("A tanh network", glia_fit_mlp(data, &options, &error), data, &error);

    glia_data_free(data);
    return by_line >= 0 && by_line < 4 && by_network == 4 ? 0 : 1;
}
