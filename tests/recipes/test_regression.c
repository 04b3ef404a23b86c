/* Linear and logistic regression, against R, scikit-learn and exact solutions. */
#include "support/support.h"

/* Sixty made-up rows of a, b, c and the weight w; `target` picks a number, three classes or two. */
static glia_data *table(int classes) {
    const char *text = "a,b,c,w,y";
    for (int i = 0; i < 60; i++) {
        const double a = i * 7 % 23 / 2.0;
        const double b = 1000 + i * 11 % 17 * 10;
        const double c = i * 5 % 13 / 1000.0;
        const double score = a - b / 30 + i * i % 7;
        const double y = classes ? (classes == 3 && score >= -30) + (score >= -25)
                                 : 3 + 2 * a - 0.05 * b + 400 * c + i * i % 7;
        text = text_of("%s\n%g,%g,%g,%d,%.12g", text, a, b, c, 1 + i % 3, y);
    }
    return csv(text);
}

static const glia_coefficients *coefficients_of(const glia_model *model) {
    return keep_coefficients(glia_model_coefficients(reloaded(model), &error));
}

/* Each output's intercept and then its coefficients of a, b and c. The slack is a share of the
 * largest of a column's values. */
static void check(const glia_model *model, const double (*expected)[4], double share) {
    const glia_coefficients *found = coefficients_of(model);
    const char *const names[] = {NULL, "a", "b", "c"};
    for (size_t j = 0; j < 4; j++) {
        const double *values =
            j ? glia_coefficients_find(found, names[j], NULL) : found->intercepts;
        double largest = 0;
        for (size_t k = 0; k < found->output_count; k++)
            largest = fmax(largest, fabs(expected[k][j]));
        for (size_t k = 0; k < found->output_count; k++)
            assert_near(values[k], expected[k][j], share * largest);
    }
}

/* From R 4.2's lm, and scikit-learn 1.9's Ridge, behind StandardScaler unless the scale is none. */
TEST(linear_regression_agrees_with_lm_and_ridge_by_every_solver) {
    const struct {
        const char *settings;
        double expected[1][4];
    } cases[] = {
        {"ignore=w", {{-0.578403465434, 2.015826856817, -0.045143039099, 437.954873041147}}},
        {"weight-column=w", {{-0.614148615773, 2.031736542777, -0.045159025662, 435.558286848645}}},
        {"ignore=w l2=5 scale=none", {{-0.471540586, 1.885768514, -0.042140658, 0.068924964}}},
        {"weight-column=w l2=5", {{-2.097969422, 1.939396442, -0.043109743, 396.803408045}}}};
    const glia_data *data = table(0);
    check(fit(glia_fit_linear, data, cases[0].settings), cases[0].expected, 1e-10);
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *settings = cases[i].settings;
        check(fit(glia_fit_linear, data, settings), cases[i].expected, 1e-5);
        check(fit(glia_fit_linear, data, text_of("%s solver=lbfgs", settings)), cases[i].expected,
              2e-4);
        if (!strstr(settings, "none"))
            check(fit(glia_fit_linear, data, text_of("%s solver=sgd batch=full", settings)),
                  cases[i].expected, 1e-3);
    }
}

/* From scikit-learn 1.9's LogisticRegression with C = 1 / l2, solved by Newton's method. */
TEST(logistic_regression_agrees_with_scikit_learn) {
    const struct {
        int classes;
        const char *settings;
        double expected[3][4];
    } cases[] = {
        {3,
         "",
         {{-14.365016222, -0.689067766, 0.016998344, -71.973592961},
          {-0.829848465, 0.136533495, 0.000834737, 41.517373629},
          {15.194864687, 0.552534271, -0.017833082, 30.456219332}}},
        {3,
         "l2=2 scale=none",
         {{-22.516286782, -1.162899274, 0.026191344, -0.003804203},
          {-0.605515588, 0.230952962, 0.000969317, 0.002842227},
          {23.121802371, 0.931946313, -0.027160661, 0.000961976}}},
        {3,
         "multiclass=one-vs-rest",
         {{-14.623603033, -0.810147928, 0.016943544, -102.355528945},
          {-2.073500994, 0.226302095, 0.000253028, 54.20682099},
          {16.387931084, 0.53043374, -0.020070845, 10.892374572}}},
        {2, "l2=0", {{25.90957471, 0.924966485, -0.032180317, 56.689081168}}},
        {2, "l2=0 scale=none", {{25.90957471, 0.924966485, -0.032180317, 56.689081168}}},
        {2, "class-weights=balanced", {{19.320488112, 0.598312978, -0.022235825, 28.223496407}}}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const glia_data *data = table(cases[i].classes);
        const char *settings = text_of("ignore=w %s", cases[i].settings);
        const bool is_raw = strstr(settings, "none");
        const glia_model *model = fit(glia_fit_logistic, data, settings);
        assert_int_equal(glia_model_describe(model).stop, GLIA_STOP_CONVERGED);
        check(model, cases[i].expected, is_raw ? 2e-3 : 1e-4);
        if (!is_raw)
            check(fit(glia_fit_logistic, data,
                      text_of("%s solver=sgd batch=full epochs=2500", settings)),
                  cases[i].expected, 0.01);
    }
}

TEST(one_against_the_rest_is_combined_by_softmax) {
    const glia_model *model = fit(glia_fit_logistic, table(3), "ignore=w multiclass=one-vs-rest");
    const glia_coefficients *found = coefficients_of(model);
    const float *p = predict(model, csv("a,b,c\n4,1100,0.01\n"))->probabilities;
    double powers[3];
    for (size_t k = 0; k < 3; k++)
        powers[k] = exp(found->intercepts[k] + 4 * found->values[k] + 1100 * found->values[3 + k] +
                        0.01 * found->values[6 + k]);
    for (size_t k = 0; k < 3; k++)
        assert_near(p[k], powers[k] / (powers[0] + powers[1] + powers[2]), 1e-5);
    assert_string_equal(found->outputs[2].category, "2");
    assert_null(glia_coefficients_find(found, "a", "x"));
}

TEST(columns_of_any_size_and_offset_give_the_exact_plane) {
    enum { ROWS = 300 };
    for (size_t inputs = 1; inputs < 120; inputs += 1 + inputs / 3) {
        double *x = zeroed(ROWS * inputs, sizeof *x);
        double *slopes = zeroed(inputs, sizeof *slopes);
        double y[ROWS] = {0};
        for (size_t j = 0; j < inputs; j++) {
            const double unit = pow(10, uniform(-12, 12));
            const double offset = below(2) ? 1e6 * unit : 0;
            slopes[j] = uniform(1, 2) / unit;
            for (size_t i = 0; i < ROWS; i++) {
                x[i * inputs + j] = offset + unit * uniform(-1, 1);
                y[i] += slopes[j] * (x[i * inputs + j] - offset);
            }
        }
        const glia_data *data = doubles(x, y, ROWS, inputs, 1);
        const glia_model *model = fit(glia_fit_linear, data, "");
        const glia_coefficients *found = coefficients_of(model);
        for (size_t j = 0; j < inputs; j++)
            assert_near(found->values[j] / slopes[j], 1, 1e-8);
        assert_near(evaluate(model, data)->rmse, 0, 1e-5);
    }
}

/* Wampler's first test of regression programs (1970). */
TEST(a_polynomial_of_the_fifth_degree_keeps_its_digits) {
    double x[21][5];
    double y[21];
    for (int i = 0; i < 21; i++) {
        y[i] = 1;
        for (int j = 0; j < 5; j++)
            y[i] += x[i][j] = pow(i, j + 1);
    }
    const glia_coefficients *found =
        coefficients_of(fit(glia_fit_linear, doubles(x[0], y, 21, 5, 1), ""));
    assert_near(found->intercepts[0], 1, 1e-5);
    for (size_t j = 0; j < 5; j++)
        assert_near(found->values[j], 1, 1e-5);
}

TEST(dependent_columns_share_their_effect_and_get_a_note) {
    const glia_data *data =
        csv("metres,flat,feet,kind,y\n1,7,3,p,3\n2,7,6,q,7\n4,7,12,p,9\n5,7,15,q,13\n");
    const char *const solvers[] = {"solver=lbfgs", ""};
    for (size_t i = 0; i < COUNT(solvers); i++) {
        const glia_coefficients *found = coefficients_of(fit(glia_fit_linear, data, solvers[i]));
        assert_near(*glia_coefficients_find(found, "metres", NULL), 1, 1e-5);
        assert_near(*glia_coefficients_find(found, "feet", NULL), 1.0 / 3, 1e-5);
        assert_null(glia_coefficients_find(found, "flat", NULL));
        assert_near(*glia_coefficients_find(found, "kind", "p"), -1, 1e-5);
        assert_near(*glia_coefficients_find(found, "kind", "q"), 1, 1e-5);
        assert_near(found->intercepts[0], 2, 1e-5);
    }
    assert_contains(notes, "input column \"feet\" follows from the other inputs");
    notes[0] = '\0';
    fit(glia_fit_linear, data, "ignore=feet,flat");
    assert_string_equal(notes, "");
}

/* With two rows, the shortest solution lies along their difference. */
TEST(more_columns_than_rows_give_the_shortest_solution_at_any_width) {
    const float y[] = {1, 4, -1, -4};
    for (size_t width = 5; width < 6000; width *= 10) {
        const float *x = random_floats(2 * width, -1, 1);
        const glia_model *model = fit(glia_fit_linear, wrap(x, y, 2, width, 2), "scale=none");
        const glia_coefficients *found = coefficients_of(model);
        double square = 0;
        for (size_t j = 0; j < width; j++)
            square += pow(x[j] - x[width + j], 2);
        for (size_t i = 0; i < 2 * width; i++)
            assert_near(found->values[i] * square, 2 * y[i % 2] * (x[i / 2] - x[width + i / 2]),
                        2e-3);
        assert_true(allocated.peak_bytes < 8000000);
    }
}

TEST(timestamps_keep_their_digits_unscaled_and_in_their_difference) {
    enum { ROWS = 100 };
    double times[ROWS][2];
    double seconds[ROWS];
    double ticks[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        seconds[i] = (double)below(200);
        ticks[i] = 1.7e9 + seconds[i];
        times[i][0] = uniform(1.6e9, 1.63e9);
        times[i][1] = times[i][0] + seconds[i];
    }
    const glia_data *far = doubles(ticks, seconds, ROWS, 1, 1);
    const glia_data *close = doubles(times[0], seconds, ROWS, 2, 1);
    assert_near(evaluate(fit(glia_fit_linear, far, "scale=none"), far)->rmse, 0, 1e-4);
    assert_near(evaluate(fit(glia_fit_linear, far, "scale=none solver=lbfgs"), far)->rmse, 0, 1e-3);
    assert_string_equal(notes, "");
    assert_near(evaluate(fit(glia_fit_linear, close, ""), close)->rmse, 0, 0.01);
    assert_near(evaluate(fit(glia_fit_linear, close, "solver=lbfgs"), close)->r2, 1, 0.01);
    assert_fails(glia_fit_logistic(far, NULL, &error), GLIA_ERROR_DATA,
                 "for a quantity use --model linear");
}

TEST(huber_regression_shrugs_off_an_outlier) {
    const glia_data *data = csv("x,y\n1,2\n2,4\n3,6\n4,800\n5,10\n6,12\n7,14\n9,18\n");
    assert_near(
        coefficients_of(fit(glia_fit_linear, data, "huber-delta=0.01 scale=none"))->values[0], 2,
        0.01);
}

TEST(separable_classes_without_a_penalty_still_end) {
    const glia_data *data = blobs(context, 100, 5, 3, 0.2);
    const glia_model *model = fit(glia_fit_logistic, data, "l2=0");
    assert_int_equal(glia_model_describe(model).stop, GLIA_STOP_CONVERGED);
    assert_near(evaluate(model, data)->log_loss, 0, 1e-6);
    assert_contains(notes, "parted perfectly");
}

static bool give_up(void *user, const glia_progress *progress) {
    *(glia_progress *)user = *progress;
    return false;
}

TEST(solvers_can_be_stopped_or_resumed_and_do_not_depend_on_the_threads) {
    assert_resumes(glia_fit_logistic, table(3), "", 4);
    assert_threads_change_nothing(glia_fit_logistic, 900, 130, 12, "epochs=4");
    assert_threads_change_nothing(glia_fit_linear, 400, 130, 12, "");
    glia_progress latest;
    glia_options *options = options_of("");
    options->progress = give_up;
    options->progress_user = &latest;
    const glia_model *model =
        keep_model(glia_fit_linear(blobs(context, 30000, 250, 3, 1), options, &error));
    assert_true(glia_model_describe(model).stop == GLIA_STOP_CALLBACK && latest.fraction < 1);
}

TEST(further_training_keeps_the_solver_and_the_penalty) {
    const glia_data *data = table(3);
    glia_model *model = fit(glia_fit_logistic, data, "l2=3 epochs=2");
    assert_contains(notes, "has not converged");
    assert_ok(glia_model_train(model, data, options_of("epochs=200"), &error));
    assert_parameters_near(model, fit(glia_fit_logistic, data, "l2=3"), 1e-4);
    glia_trainer *trainer = keep_trainer(glia_trainer_new(model, NULL, &error));
    assert_ok(glia_trainer_learn(trainer, (const float[]){1, 1000, 0, 1}, (const float[]){2}, 1,
                                 NULL, &error));
    assert_fails(glia_trainer_new(model, options_of("optimizer=lbfgs"), &error),
                 GLIA_ERROR_ARGUMENT, "glia_model_train");
}

TEST(options_of_another_solver_are_refused) {
    const glia_data *data = table(2);
    const char *const linear[][2] = {
        {"solver=least-squares epochs=3", "--epochs does not apply to least squares"},
        {"checkpoint=c", "lbfgs or sgd"},
        {"solver=least-squares loss=huber", "lbfgs or sgd"},
        {"solver=lbfgs optimizer=adam", "does not go with"},
        {"solver=lbfgs batch=8", "all rows at once"},
        {"loss=binary", "squared or huber"},
        {"multiclass=softmax", "does not apply"},
        {"task=classification", "does not apply"}};
    for (size_t i = 0; i < COUNT(linear); i++)
        assert_fails(glia_fit_linear(data, options_of(linear[i][0]), &error), GLIA_ERROR_ARGUMENT,
                     linear[i][1]);
    assert_fails(glia_fit_logistic(data, options_of("solver=least-squares"), &error),
                 GLIA_ERROR_ARGUMENT, "does not apply");
    assert_fails(
        glia_fit_linear(csv("x,y\n1e200,1\n-1e200,2\n0,4\n"), options_of("scale=none"), &error),
        GLIA_ERROR_DATA, "--scale");
    assert_fails(glia_model_coefficients(mlp(data, "layers=2 epochs=1"), &error),
                 GLIA_ERROR_ARGUMENT, "one layer");
}

RUN_TESTS(CASE(linear_regression_agrees_with_lm_and_ridge_by_every_solver),
          CASE(logistic_regression_agrees_with_scikit_learn),
          CASE(one_against_the_rest_is_combined_by_softmax),
          CASE(columns_of_any_size_and_offset_give_the_exact_plane),
          CASE(a_polynomial_of_the_fifth_degree_keeps_its_digits),
          CASE(dependent_columns_share_their_effect_and_get_a_note),
          CASE(more_columns_than_rows_give_the_shortest_solution_at_any_width),
          CASE(timestamps_keep_their_digits_unscaled_and_in_their_difference),
          CASE(huber_regression_shrugs_off_an_outlier),
          CASE(separable_classes_without_a_penalty_still_end),
          CASE(solvers_can_be_stopped_or_resumed_and_do_not_depend_on_the_threads),
          CASE(further_training_keeps_the_solver_and_the_penalty),
          CASE(options_of_another_solver_are_refused))
