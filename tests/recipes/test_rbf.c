/* RBF networks: their formula, their solution, and what their defaults learn. */
#include "support/support.h"

enum { ROWS = 120 };

static glia_model *rbf(const glia_data *data, const char *settings) {
    return fit(glia_fit_rbf, data, settings);
}

static const glia_codebook *codebook_of(const glia_model *model) {
    return keep_codebook(glia_model_codebook(model, &error));
}

typedef struct surface {
    double x[ROWS][2], y[ROWS];
} surface;

static surface *ripples(double offset, double noise) {
    surface *made = zeroed(1, sizeof *made);
    unsigned short state[3] = {3, 4, 5};
    for (size_t row = 0; row < ROWS; row++) {
        const double u = 2 * erand48(state) - 1;
        const double v = 2 * erand48(state) - 1;
        made->x[row][0] = offset + u;
        made->x[row][1] = offset + v;
        made->y[row] = sin(3 * u) * cos(2 * v) + uniform(-noise, noise);
    }
    return made;
}

static glia_data *data_of(const surface *made) {
    return doubles(made->x[0], made->y, ROWS, 2, 1);
}

static double unit_at(const glia_codebook *centres, size_t unit, const double *x) {
    const double *c = centres->values + 2 * unit;
    return exp(-(pow(x[0] - c[0], 2) + pow(x[1] - c[1], 2)) / (2 * pow(centres->widths[unit], 2)));
}

/* At the solution, each unit's product with the errors is the ridge times its weight. */
TEST(the_outputs_are_the_ridge_solution_on_the_gaussians) {
    const surface *made = ripples(0, 0.1);
    const char *const settings[] = {"init=sample", "widths=per-unit", "width=0.4"};
    for (size_t i = 0; i < COUNT(settings); i++) {
        const glia_model *model =
            reloaded(rbf(data_of(made), text_of("scale=none centers=17 l2=0.5 %s", settings[i])));
        const glia_codebook *centres = codebook_of(model);
        const float *weights = parameters_of(model, 1);
        const double *found = predict(model, data_of(made))->values;
        double products[18] = {0};
        for (size_t row = 0; row < ROWS; row++) {
            double sum = weights[17];
            for (size_t unit = 0; unit < 17; unit++)
                sum += weights[unit] * unit_at(centres, unit, made->x[row]);
            assert_near(found[row], sum, 1e-5);
            for (size_t unit = 0; unit < 18; unit++)
                products[unit] +=
                    (made->y[row] - sum) * (unit < 17 ? unit_at(centres, unit, made->x[row]) : 1);
        }
        for (size_t unit = 0; unit < 18; unit++)
            assert_near(products[unit], unit < 17 ? 0.5 * weights[unit] : 0, 1e-4);
        assert_int_equal(centres->widths[0] != centres->widths[1], i == 1);
        assert_true(i != 2 || fabs(centres->widths[0] - 0.4) < 1e-7);
    }
}

TEST(a_centre_on_each_row_and_no_ridge_interpolate_even_noise) {
    for (int far = 0; far < 2; far++) {
        const surface *made = ripples(far * 1e6, 1);
        const char *const settings[] = {"", "scale=none", "widths=per-unit",
                                        "scale=none width=0.05"};
        for (size_t i = 0; i < COUNT(settings); i++) {
            const double *found =
                predict(rbf(data_of(made), text_of("centers=all l2=0 %s", settings[i])),
                        data_of(made))
                    ->values;
            for (size_t row = 0; row < ROWS; row++)
                assert_near(found[row], made->y[row], 1e-3);
        }
    }
    assert_string_equal(notes, "");
}

TEST(defaults_fit_a_surface_through_its_noise_near_the_origin_or_far) {
    for (int far = 0; far < 2; far++) {
        const glia_data *clean = data_of(ripples(far * 1e6, 0));
        const glia_data *noisy = data_of(ripples(far * 1e6, 0.1));
        assert_true(evaluate(rbf(noisy, "scale=none"), clean)->rmse < 0.045);
        assert_true(
            evaluate(mlp(noisy, "scale=none layers=rbf:30 learning-rate=0.03"), clean)->rmse <
            0.08);
    }
    const float x[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    const float y[] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81};
    assert_near(predict(rbf(wrap(x, y, 10, 1, 1), ""), wrap(x, NULL, 10, 1, 0))->values[9], 81, 1);
    const glia_data *gate = csv("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n");
    assert_near(evaluate(rbf(gate, ""), gate)->accuracy, 1, 0);
}

/* The chance of each class is a softmax of the row, so the least log loss is known. */
TEST(smooth_rows_at_uneven_spaces_are_interpolated_smoothly) {
    double x[2][ROWS];
    double y[2][ROWS];
    for (size_t i = 0; i < 2 * (size_t)ROWS; i++)
        y[i % 2][i / 2] = sin(x[i % 2][i / 2] = i % 2 ? uniform(0.5, 5.5) : uniform(0, 6));
    const glia_model *model = rbf(doubles(x[0], y[0], ROWS, 1, 1), "centers=all l2=0");
    assert_true(evaluate(model, doubles(x[1], y[1], ROWS, 1, 1))->rmse < 0.005);
}

/* With y = x + noise of deviation 0.5, the best r2 is 0.8. */
TEST(as_many_centres_as_rows_do_not_learn_the_noise) {
    enum { FEW = 60, ALL = 1000 };
    const float *x = random_floats(5 * (size_t)ALL, -sqrt(3), sqrt(3));
    float *y = random_floats(ALL, -sqrt(0.75), sqrt(0.75));
    for (size_t row = 0; row < ALL; row++)
        y[row] += x[5 * row];
    assert_true(evaluate(rbf(wrap(x, y, FEW, 5, 1), ""), wrap(x, y, ALL, 5, 1))->r2 > 0.7);
}

TEST(tuning_that_ends_worse_keeps_the_solution) {
    const glia_data *data = data_of(ripples(0, 0));
    assert_true(same_parameters(rbf(data, "epochs=2 learning-rate=0.05"), rbf(data, "")));
    assert_contains(notes, "the solved weights are kept");
}

TEST(probabilities_are_close_to_the_true_ones) {
    enum { MANY = 1500 };
    for (size_t classes = 2; classes <= 3; classes++) {
        const float *x = random_floats(6 * (size_t)MANY, -2, 2);
        float *y = zeroed(2 * (size_t)MANY, sizeof *y);
        double least = 0;
        for (size_t row = 0; row < 2 * (size_t)MANY; row++) {
            const double odds[] = {exp(1.5 * x[3 * row]), exp(1.5 * x[3 * row + 1]),
                                   classes > 2 ? exp(1.5 * x[3 * row + 2]) : 0};
            const double draw = uniform(0, odds[0] + odds[1] + odds[2]);
            const size_t own = (draw > odds[0]) + (draw > odds[0] + odds[1]);
            y[row] = (float)own;
            least -= row >= MANY ? log(odds[own] / (odds[0] + odds[1] + odds[2])) / MANY : 0;
        }
        const glia_model *model = rbf(wrap(x, y, MANY, 3, 1), "");
        assert_near(evaluate(model, wrap(x + 3 * (size_t)MANY, y + MANY, MANY, 3, 1))->log_loss,
                    least, 0.03);
    }
}

TEST(k_means_finds_the_blobs_over_all_rows_or_in_each_class) {
    const glia_data *data = blobs(context, 400, 6, 4, 0.1);
    const char *const inits[] = {"k-means", "class-k-means"};
    for (size_t i = 0; i < COUNT(inits); i++) {
        const double *centres =
            codebook_of(rbf(data, text_of("centers=4 init=%s", inits[i])))->values;
        for (size_t blob = 0; blob < 4; blob++) {
            size_t near = 0;
            for (size_t unit = 0; unit < 4; unit++)
                near += hypot(centres[6 * unit] - cos((double)(2 * blob)),
                              centres[6 * unit + 1] - cos((double)(3 * blob + 1))) < 0.03;
            assert_int_equal(near, 1);
        }
    }
}

TEST(tuning_moves_centres_and_widths_and_lowers_the_error) {
    const glia_data *data = data_of(ripples(0, 0));
    const glia_model *solved = rbf(data, "centers=8 widths=per-unit width=1 l2=0.001");
    const char *const ways[] = {"epochs=100", "epochs=300 learning-rate=0.01"};
    for (size_t i = 0; i < COUNT(ways); i++) {
        const glia_model *tuned =
            rbf(data, text_of("centers=8 widths=per-unit width=1 l2=0.001 %s", ways[i]));
        assert_true(evaluate(tuned, data)->rmse < evaluate(solved, data)->rmse / 2);
        assert_true(fabs(codebook_of(tuned)->values[0] - codebook_of(solved)->values[0]) > 1e-3);
        assert_true(fabs(codebook_of(tuned)->widths[0] - codebook_of(solved)->widths[0]) > 1e-3);
    }
    assert_resumes(glia_fit_rbf, data, "centers=8 epochs=6", 3);
}

TEST(radial_units_stand_anywhere_in_a_network_and_their_centres_do_not_decay) {
    const glia_data *data = blobs(context, 200, 6, 4, 0.3);
    assert_near(evaluate(mlp(data, "layers=9:tanh,dropout:0.1,rbf:12,8"), data)->accuracy, 1, 0);
    for (int apart = 0; apart < 2; apart++) {
        glia_model *model = network(1, "rbf:2,1", "");
        const float *before = parameters_of(model, 0);
        const float rows[] = {1e4F, 1e4F};
        glia_trainer *trainer = keep_trainer(
            glia_trainer_new(model, options_of("optimizer=sgd weight-decay=9"), &error));
        assert_ok(apart ? glia_trainer_forward(trainer, rows, 2, &error) &&
                              glia_trainer_backward(trainer, rows, NULL, &error) &&
                              glia_trainer_step(trainer, &error)
                        : glia_trainer_learn(trainer, rows, rows, 2, NULL, &error));
        assert_memory_equal(parameters_of(model, 0), before, 4 * sizeof(float));
    }
}

TEST(the_solution_does_not_depend_on_the_threads) {
    assert_threads_change_nothing(glia_fit_rbf, 500, 7, 5, "centers=210 l2=0.1");
}

TEST(options_that_it_cannot_honour_are_refused) {
    const glia_data *data = data_of(ripples(0, 0));
    assert_fails(glia_fit_rbf(data, options_of("centers=121"), &error), GLIA_ERROR_DATA,
                 "each of its 120 rows");
    const char *const refusals[][2] = {{"init=pca", "sample, k-means"},
                                       {"init=class-k-means", "with classes"},
                                       {"layers=3", "does not apply"},
                                       {"checkpoint=c", "--epochs"}};
    for (size_t i = 0; i < COUNT(refusals); i++)
        assert_fails(glia_fit_rbf(data, options_of(refusals[i][0]), &error), GLIA_ERROR_ARGUMENT,
                     refusals[i][1]);
    assert_fails(glia_fit_mlp(data, options_of("init=k-means"), &error), GLIA_ERROR_ARGUMENT,
                 "rbf or som");
}

RUN_TESTS(CASE(the_outputs_are_the_ridge_solution_on_the_gaussians),
          CASE(a_centre_on_each_row_and_no_ridge_interpolate_even_noise),
          CASE(defaults_fit_a_surface_through_its_noise_near_the_origin_or_far),
          CASE(smooth_rows_at_uneven_spaces_are_interpolated_smoothly),
          CASE(as_many_centres_as_rows_do_not_learn_the_noise),
          CASE(tuning_that_ends_worse_keeps_the_solution),
          CASE(probabilities_are_close_to_the_true_ones),
          CASE(k_means_finds_the_blobs_over_all_rows_or_in_each_class),
          CASE(tuning_moves_centres_and_widths_and_lowers_the_error),
          CASE(radial_units_stand_anywhere_in_a_network_and_their_centres_do_not_decay),
          CASE(the_solution_does_not_depend_on_the_threads),
          CASE(options_that_it_cannot_honour_are_refused))
