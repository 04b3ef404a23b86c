/* Sparse rows, against the same rows in a dense array. */
#include "support/support.h"

enum { ROWS = 240, WIDTH = 70 };

typedef struct table {
    float x[ROWS][WIDTH], y[ROWS];
    glia_data *dense, *sparse;
} table;

static table *make(double density, size_t classes) {
    table *made = zeroed(1, sizeof *made);
    for (size_t row = 0; row < ROWS; row++) {
        made->y[row] = (float)below(classes);
        for (size_t k = 0; k < WIDTH; k++)
            made->x[row][k] = uniform(0, 1) < density ? (float)uniform(-1, 2) : 0;
        made->x[row][(size_t)made->y[row] * 3 + below(3)] = 1;
    }
    made->x[5][40] = NAN;
    memset(made->x[6], 0, sizeof made->x[6]);
    made->dense = wrap(made->x[0], made->y, ROWS, WIDTH, 1);
    made->sparse = sparse_copy(made->x[0], made->y, ROWS, WIDTH, 1);
    return made;
}

static void assert_same_answers(const glia_model *model, const table *made) {
    const glia_predictions *dense = predict(model, made->dense);
    const glia_predictions *sparse = predict(model, made->sparse);
    for (size_t i = 0; i < ROWS * dense->targets; i++)
        assert_near(sparse->values[i], dense->values[i], 1e-4);
    for (size_t i = 0; dense->probabilities && i < ROWS * dense->classes; i++)
        assert_near(sparse->probabilities[i], dense->probabilities[i], 1e-5);
    for (size_t row = 0; dense->errors && row < ROWS; row++)
        assert_near(sparse->errors[row], dense->errors[row], 1e-6);
}

/* Without moments or decay, a lazy step is the plain one. */
TEST(every_model_learns_and_answers_as_it_does_from_dense_rows) {
    const struct {
        glia_fitter *function;
        const char *settings;
    } kinds[] = {{glia_fit_mlp, "layers=150:tanh,5 optimizer=sgd epochs=2"},
                 {glia_fit_mlp, "layers=9:maxout batch=full optimizer=adamw epochs=3"},
                 {glia_fit_mlp, "layers=dropout:0.1,9 epochs=1"},
                 {glia_fit_mlp, "layers=4:tanh optimizer=rprop epochs=2"},
                 {glia_fit_logistic, ""},
                 {glia_fit_linear, ""},
                 {glia_fit_adaline, "epochs=2"},
                 {glia_fit_perceptron, "epochs=2 variant=averaged"},
                 {glia_fit_perceptron, "epochs=1 associations=20 variant=pocket"},
                 {glia_fit_autoencoder, "layers=4 epochs=1 optimizer=sgd"},
                 {glia_fit_som, "grid=2x2 epochs=1 init=sample"},
                 {glia_fit_rbf, "centers=5 init=sample width=2 l2=1"}};
    for (size_t i = 0; i < 2 * COUNT(kinds); i++) {
        const void *mark = keeping_mark();
        const table *made = make(0.04, 2 + i % 2);
        const char *settings = text_of("scale=none %s", kinds[i / 2].settings);
        const glia_model *model = fit(kinds[i / 2].function, made->sparse, settings);
        assert_parameters_near(model, fit(kinds[i / 2].function, made->dense, settings), 1e-3);
        assert_same_answers(model, made);
        release_since(mark);
    }
}

TEST(scaling_keeps_zeros_unless_they_are_few_or_the_options_say_otherwise) {
    const table *full = make(0.9, 2);
    table *made = make(0.04, 2);
    const char *const settings[] = {"scale=standard", "scale=minmax"};
    assert_parameters_near(fit(glia_fit_logistic, full->sparse, ""),
                           fit(glia_fit_logistic, full->dense, ""), 1e-4);
    for (size_t i = 0; i < COUNT(settings); i++) {
        const glia_model *model = fit(glia_fit_logistic, made->sparse, settings[i]);
        assert_parameters_near(model, fit(glia_fit_logistic, made->dense, settings[i]), 1e-4);
        assert_same_answers(model, made);
    }
    const glia_model *model = fit(glia_fit_logistic, made->sparse, "");
    for (size_t k = 0; k < WIDTH; k++) {
        float largest = 1e-9F;
        for (size_t row = 0; row < ROWS; row++)
            largest = fmaxf(largest, fabsf(made->x[row][k]));
        for (size_t row = 0; row < ROWS; row++)
            made->x[row][k] /= largest;
    }
    assert_parameters_near(model, fit(glia_fit_logistic, made->dense, "scale=none"), 1e-4);
}

/* Undivided by a feature's chance, the penalty would be about half as strong. */
TEST(lazy_steps_end_near_the_penalised_optimum_and_resume) {
    const table *made = make(0.04, 2);
    const glia_model *best = fit(glia_fit_logistic, made->sparse, "l2=10");
    assert_parameters_near(fit(glia_fit_logistic, made->sparse,
                               "l2=10 batch=8 optimizer=sgd learning-rate=0.2 epochs=150"),
                           best, 0.03);
    assert_resumes(glia_fit_mlp, made->sparse, "layers=20 epochs=4 validation=0.2", 2);
    glia_options *options = options_of("layers=5 epochs=3");
    options->validation_data = made->dense;
    const glia_model *by_dense = keep_model(glia_fit_mlp(made->sparse, options, &error));
    options->validation_data = made->sparse;
    assert_true(same_file(by_dense, keep_model(glia_fit_mlp(made->sparse, options, &error))));
}

/* In full, these rows would take 800 MB. */
TEST(memory_goes_by_the_non_zeros) {
    enum { MANY = 2000, WIDE = 100000, EACH = 10 };
    size_t *starts = zeroed(MANY + 1, sizeof *starts);
    uint32_t *indices = zeroed((size_t)MANY * EACH, sizeof *indices);
    float *y = zeroed(MANY, sizeof *y);
    for (size_t i = 0; i < (size_t)MANY * EACH; i++) {
        y[i / EACH] = (float)(i / EACH % 2);
        indices[i] =
            (uint32_t)(i % EACH ? i % EACH * (WIDE / EACH) + below(WIDE / EACH) : i / EACH % 2);
        starts[i / EACH + 1] = i + 1;
    }
    const glia_array arrays[] = {{.values = random_floats((size_t)MANY * EACH, 1, 2),
                                  .columns = WIDE,
                                  .row_starts = starts,
                                  .indices = indices},
                                 {.values = y, .columns = 1, .is_target = true}};
    const glia_data *data = keep_data(glia_data_from_arrays(context, arrays, 2, MANY, &error));
    const char *const settings[] = {"solver=coordinate", "cache=2",
                                    "kernel=linear solver=sgd epochs=3"};
    for (size_t i = 0; i <= COUNT(settings); i++) {
        const void *mark = keeping_mark();
        allocated.peak_bytes = allocated.live_bytes;
        const glia_model *model = i < COUNT(settings) ? fit(glia_fit_svm, data, settings[i])
                                                      : mlp(data, "layers=1:tanh epochs=9");
        assert_true(evaluate(model, data)->accuracy > 0.99);
        assert_true(allocated.peak_bytes < 20000000);
        release_since(mark);
    }
}

TEST(arrays_that_are_not_sound_are_refused) {
    const float values[] = {1, 2, INFINITY};
    const struct {
        size_t starts[3];
        uint32_t indices[3];
        const char *message;
    } cases[] = {{{0, 2, 1}, {0, 1, 2}, "row 2 ends before"},
                 {{0, 1, 2}, {0, 3, 0}, "row 2 has the index 3"},
                 {{0, 2, 2}, {1, 1, 0}, "must rise"},
                 {{0, 1, 3}, {0, 1, 2}, "row 2 is infinite"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const glia_array array = {.values = values,
                                  .columns = 3,
                                  .row_starts = cases[i].starts,
                                  .indices = cases[i].indices};
        assert_fails(glia_data_from_arrays(context, &array, 1, 2, &error),
                     i < 3 ? GLIA_ERROR_ARGUMENT : GLIA_ERROR_DATA, cases[i].message);
    }
    const table *made = make(0.04, 2);
    assert_fails(glia_fit_mlp(made->sparse, options_of("ignore=3"), &error), GLIA_ERROR_DATA,
                 "sparse");
    assert_fails(glia_model_predict(mlp(made->dense, "epochs=0"),
                                    sparse_copy(values, NULL, 1, 2, 0), &error),
                 GLIA_ERROR_DATA, "has 2 columns");
}

RUN_TESTS(CASE(every_model_learns_and_answers_as_it_does_from_dense_rows),
          CASE(scaling_keeps_zeros_unless_they_are_few_or_the_options_say_otherwise),
          CASE(lazy_steps_end_near_the_penalised_optimum_and_resume),
          CASE(memory_goes_by_the_non_zeros), CASE(arrays_that_are_not_sound_are_refused))
