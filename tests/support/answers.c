#include "support/support.h"

answers answers_of(const char *model) {
    char *at = read_bytes(text_of("%s.rows", model), NULL);
    answers own;
    own.rows = strtoul(at, &at, 10);
    own.inputs = strtoul(at, &at, 10);
    own.outputs = strtoul(at, &at, 10);
    own.x = zeroed(own.rows * own.inputs, sizeof(float));
    own.y = zeroed(own.rows * own.outputs, sizeof(float));
    for (size_t row = 0; row < own.rows; row++)
        for (size_t j = 0; j < own.inputs + own.outputs; j++)
            *(j < own.inputs ? &own.x[row * own.inputs + j]
                             : &own.y[row * own.outputs + j - own.inputs]) = strtof(at, &at);
    return own;
}

void assert_answers(const glia_model *model, const char *path) {
    const answers own = answers_of(path);
    glia_runner *runner = keep_runner(glia_runner_new(model, &error));
    assert_true(glia_model_describe(model).inputs == own.inputs &&
                glia_model_describe(model).outputs == own.outputs);
    for (size_t row = 0; row < own.rows; row++) {
        const float *found = glia_runner_run(runner, own.x + row * own.inputs);
        const float *expected = own.y + row * own.outputs;
        for (size_t j = 0; j < own.outputs; j++)
            if (!(fabsf(found[j] - expected[j]) <= 2e-5F * (1 + fabsf(expected[j]))))
                STOP("%s, row %zu: %g is not %g", path, row + 1, found[j], expected[j]);
    }
}
