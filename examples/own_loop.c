/* Your own network, loop and loss: fits sin x by the absolute error, which glia does not have. */
#include <glia.h>

#include <stdio.h>

enum { ROWS = 64, STEPS = 3000 };

/* One step. Stores the mean absolute error before it. */
static bool step(glia_trainer *trainer, const float *x, double *loss, glia_error *error) {
    const float *outputs = glia_trainer_forward(trainer, x, ROWS, error);
    float gradient[ROWS];
    *loss = 0;
    for (size_t i = 0; outputs && i < ROWS; i++) {
        const float miss = outputs[i] - sinf(x[i]);
        gradient[i] = (miss > 0 ? 1.F : -1.F) / ROWS;
        *loss += (double)fabsf(miss) / ROWS;
    }
    return outputs && glia_trainer_backward_from(trainer, gradient, error) &&
           glia_trainer_step(trainer, error);
}

int main(void) {
    float x[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        x[i] = 6 * (float)i / ROWS - 3;

    glia_error error;
    glia_model *model = glia_model_new(NULL, 1, "16:tanh,1", NULL, &error);
    glia_trainer *trainer = model ? glia_trainer_new(model, NULL, &error) : NULL;
    bool ok = trainer != NULL;
    double loss = 1;
    for (int i = 1; ok && i <= STEPS; i++) {
        ok = glia_trainer_set_learning_rate(trainer, 0.02 * (STEPS - i) / STEPS, &error) &&
             step(trainer, x, &loss, &error);
        if (ok && i % 1000 == 0)
            printf("step %d: mean absolute error %.4f\n", i, loss);
    }
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    glia_trainer_free(trainer);
    glia_model_free(model);
    return ok && loss < 0.02 ? 0 : 1;
}
