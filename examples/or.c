/* Rosenblatt's perceptron learns OR, since one straight line parts its true rows from its false. */
#include <glia.h>

#include <stdio.h>

int main(void) {
    const float inputs[] = {0, 0, 0, 1, 1, 0, 1, 1};
    const float targets[] = {0, 1, 1, 1};

    glia_error error;
    glia_data *data = glia_data_wrap(NULL, inputs, targets, 4, 2, 1, &error);
    glia_model *model = data ? glia_fit_perceptron(data, NULL, &error) : NULL;
    glia_predictions *answers = model ? glia_model_predict(model, data, &error) : NULL;
    if (answers)
        printf("The perceptron on OR, after %zu epochs:\n", glia_model_describe(model).epochs);
    else
        fprintf(stderr, "%s\n", error.message);

    int right = 0;
    for (size_t row = 0; answers && row < 4; row++) {
        printf("  %d OR %d = %s\n", (int)inputs[2 * row], (int)inputs[2 * row + 1],
               answers->labels[row]);
        right += answers->values[row] == (double)targets[row];
    }
    glia_predictions_free(answers);
    glia_model_free(model);
    glia_data_free(data);
    return right == 4 ? 0 : 1;
}
