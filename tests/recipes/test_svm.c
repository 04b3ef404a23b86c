/* Support vector machines, against their optimality conditions in double precision. */
#include "support/support.h"

typedef struct problem {
    size_t rows, width;
    float *x, *y;
    double *weights; /* Or NULL. */
    glia_data *data;
} problem;

static glia_model *svm(const glia_data *data, const char *settings) {
    return fit(glia_fit_svm, data, settings);
}

static glia_predictions *decide(const glia_model *model, const glia_data *data) {
    return keep_predictions(glia_model_predict_decisions(model, data, &error));
}

/* Classes, or for none a number, from a noisy curved surface. A density below 1 is sparse. */
static problem make(size_t rows, size_t width, double density, size_t classes) {
    problem made = {rows, width, zeroed(rows * width, sizeof(float)), zeroed(rows, sizeof(float)),
                    NULL, NULL};
    for (size_t i = 0; i < rows; i++) {
        double sum = 0;
        for (size_t k = 0; k < width; k++) {
            made.x[i * width + k] = uniform(0, 1) < density ? (float)uniform(-1, 1) : 0;
            sum += made.x[i * width + k] * (k % 2 ? 1.0 : -1.0) / sqrt(density * (double)width);
        }
        const double level = sin(2 * sum) + uniform(-0.5, 0.5);
        made.y[i] = (float)(classes ? floor((level + 1.5) / 3 * (double)classes) : level);
    }
    made.data = (density < 1 ? sparse_copy : wrap)(made.x, made.y, rows, width, 1);
    return made;
}

static double kernel_at(const glia_options *options, const problem *of, size_t i, size_t j) {
    double product = 0;
    double distance = 0;
    for (size_t k = 0; k < of->width; k++) {
        const double a = of->x[i * of->width + k];
        const double b = of->x[j * of->width + k];
        product += a * b;
        distance += (a - b) * (a - b);
    }
    if (options->kernel == GLIA_KERNEL_POLYNOMIAL)
        return pow(options->gamma * product + options->coef0, (double)options->degree);
    if (options->kernel == GLIA_KERNEL_TANH)
        return tanh(options->gamma * product + options->coef0);
    return options->kernel == GLIA_KERNEL_LINEAR ? product : exp(-options->gamma * distance);
}

static double value_at(const glia_options *options, const problem *of, const glia_machine *machine,
                       size_t row) {
    double sum = machine->bias;
    for (size_t s = 0; s < machine->count; s++)
        sum += machine->coefficients[s] * kernel_at(options, of, machine->rows[s], row);
    return sum;
}

static double weight_of(const problem *of, size_t row) {
    return of->weights ? of->weights[row] : 1;
}

/* A row that is short of its aim must be at its bound, and one that is past it at zero. */
static void check_row(double alpha, double bound, double shortfall) {
    const double slack = 2e-3;
    assert_true(alpha >= 0 && alpha <= bound * (1 + 1e-6));
    assert_true(shortfall <= slack || alpha >= bound * (1 - 1e-6));
    assert_true(shortfall >= -slack || alpha == 0);
}

typedef struct solution {
    double *betas, *values; /* By row. */
    double sum, size, mass; /* Of the betas, of their sizes, and of the rows' weights. */
} solution;

static solution solution_of(const glia_options *options, const problem *of,
                            const glia_machine *machine) {
    solution found = {zeroed(of->rows, sizeof(double)), zeroed(of->rows, sizeof(double)), 0, 0, 0};
    for (size_t s = 0; s < machine->count; s++)
        found.betas[machine->rows[s]] = machine->coefficients[s];
    for (size_t i = 0; i < of->rows; i++) {
        found.values[i] = value_at(options, of, machine, i);
        found.sum += found.betas[i];
        found.size += fabs(found.betas[i]);
        found.mass += weight_of(of, i);
    }
    return found;
}

/* A nu-SVC is the C-SVC whose C makes the alphas add up to nu C rows. */
static void check_classes(const glia_options *options, const problem *of, solution found) {
    const double c = isnan(options->nu) ? options->c : found.size / (options->nu * found.mass);
    assert_near(found.sum, 0, 1e-5 * found.size);
    for (size_t i = 0; i < of->rows; i++) {
        const double label = 2 * of->y[i] - 1;
        check_row(label * found.betas[i], c * weight_of(of, i), 1 - label * found.values[i]);
    }
}

/* A nu-SVR finds its own tube, on whose edge the free rows lie. If that closes, nu is not used up.
 */
static void check_numbers(const glia_options *options, const problem *of, solution found) {
    double tube = options->tube;
    for (size_t i = 0; !isnan(options->nu) && i < of->rows; i++)
        if (found.betas[i] != 0 && fabs(found.betas[i]) < 0.999 * options->c * weight_of(of, i))
            tube = fabs(of->y[i] - found.values[i]);
    if (!isnan(options->nu) && tube > 2e-3)
        assert_near(found.size, options->nu * options->c * found.mass, 1e-5 * found.size);
    assert_near(found.sum, 0, 1e-5 * found.size);
    for (size_t i = 0; i < of->rows; i++)
        for (int side = -1; side < 2; side += 2)
            check_row(fmax(0, side * found.betas[i]), options->c * weight_of(of, i),
                      side * (of->y[i] - found.values[i]) - tube);
}

static void check_one_class(const glia_options *options, const problem *of, solution found) {
    assert_near(found.sum, options->nu * found.mass, 1e-5 * found.size);
    for (size_t i = 0; i < of->rows; i++)
        check_row(found.betas[i], weight_of(of, i), -found.values[i]);
}

static void check_optimum(const problem *of, const char *settings) {
    glia_options *options = options_of(text_of("scale=none %s", settings));
    options->row_weights = of->weights;
    const glia_model *model = reloaded(keep_model(glia_fit_svm(of->data, options, &error)));
    const glia_model_info info = glia_model_describe(model);
    const glia_machine *machine = info.support.machines;
    const solution found = solution_of(options, of, machine);
    const bool is_regression = options->task == GLIA_TASK_REGRESSION;
    const glia_predictions *answers =
        is_regression ? predict(model, of->data) : decide(model, of->data);
    double square = 0;
    assert_int_equal(info.stop, GLIA_STOP_CONVERGED);
    (is_regression                          ? check_numbers
     : options->task == GLIA_TASK_ONE_CLASS ? check_one_class
                                            : check_classes)(options, of, found);
    for (size_t i = 0; i < of->rows; i++) {
        assert_near(is_regression ? answers->values[i] : answers->decisions[i], found.values[i],
                    1e-4 + 1e-6 * found.size);
        assert_true(is_regression || (answers->values[i] == 1) == (answers->decisions[i] > 0));
        square += found.betas[i] * (found.values[i] - machine->bias);
    }
    if (square > 0.01)
        assert_near(machine->margin, 2 / sqrt(square), 2e-3 * machine->margin);
}

static const char *const kernels[] = {
    "kernel=linear", "kernel=polynomial gamma=0.5 coef0=1 degree=3", "kernel=gaussian gamma=2",
    "kernel=tanh gamma=0.3 coef0=-0.5"};
static const char *const formulations[] = {"task=classification c=3", "task=classification nu=0.75",
                                           "task=one-class nu=0.3", "task=regression c=2 tube=0.2",
                                           "task=regression c=2 nu=0.4"};

TEST(all_five_formulations_reach_their_optimum_with_all_four_kernels) {
    for (size_t i = 0; i < 2 * COUNT(kernels) * COUNT(formulations); i++) {
        const void *mark = keeping_mark();
        const size_t kind = i / 2 % COUNT(formulations);
        problem made =
            make(150 + below(150), i % 2 ? 50 : 2 + below(4), i % 2 ? 0.08 : 1, kind < 3 ? 2 : 0);
        made.weights = i % 3 ? NULL : zeroed(made.rows, sizeof(double));
        for (size_t row = 0; made.weights && row < made.rows; row++)
            made.weights[row] = (double)below(4) / 2;
        check_optimum(&made,
                      text_of("%s %s", formulations[kind], kernels[i / 2 / COUNT(formulations)]));
        release_since(mark);
    }
}

/* Most rows lie far from the boundary, and are shrunk away and brought back. */
TEST(long_and_wide_problems_reach_it_whatever_the_cache_holds) {
    const problem made[] = {make(2500, 2, 1, 2), make(500, 90, 1, 2)};
    for (size_t row = 0; row < made->rows; row++)
        made->y[row] =
            hypotf(made->x[2 * row], made->x[2 * row + 1]) + uniform(0, 0.05) > 0.7 ? 1 : 0;
    for (size_t i = 0; i < 6; i++)
        check_optimum(&made[i % 2],
                      text_of("task=classification c=100 gamma=%g cache=%g", i % 2 ? 0.02 : 3,
                              (const double[]){0, 0.7, 4096}[i / 2]));
}

TEST(unscaled_rows_far_from_each_other_keep_their_distances) {
    const problem made = make(300, 3, 1, 2);
    for (size_t i = 0; i < 3 * made.rows; i++)
        made.x[i] += i / 3 % 2 ? 0 : 500;
    check_optimum(&made, "task=classification c=3 gamma=2");
}

/* The widest margin between (0, 0) and the segment from (2, 0) to (0, 2) is x + y = 1. */
TEST(a_linear_machine_gives_the_plane_and_margin_of_the_textbook) {
    const glia_data *data = csv("x,y,side\n0,0,a\n2,0,b\n0,2,b\n3,3,b\n-1,-2,a\n");
    for (int descends = 0; descends < 2; descends++) {
        const glia_model *model =
            svm(data, text_of("textbook=yes kernel=linear c=100 tolerance=1e-5 solver=%s",
                              descends ? "coordinate" : "smo"));
        const glia_coefficients *plane = keep_coefficients(glia_model_coefficients(model, &error));
        const glia_support support = glia_model_describe(model).support;
        assert_near(plane->values[0], 1, 1e-4);
        assert_near(plane->values[1], 1, 1e-4);
        assert_near(plane->intercepts[0], -1, 1e-4);
        assert_near(support.machines->margin, sqrt(2), 1e-4);
        assert_near(support.machines->objective, -1, 1e-3);
        assert_int_equal(support.count, 3);
        assert_true(descends ? !support.rows
                             : support.rows[2] == 2 &&
                                   fabs(support.machines->coefficients[0] + 1) < 1e-4);
    }
}

TEST(coordinate_descent_finds_the_exact_solvers_optimum) {
    for (size_t i = 0; i < 4; i++) {
        const problem made = make(400, i % 2 ? 80 : 5, i % 2 ? 0.06 : 1, i < 2 ? 3 : 0);
        const glia_model *exact = svm(made.data, "kernel=linear c=0.7");
        const glia_model *fast =
            reloaded(svm(made.data, "solver=coordinate c=0.7 tolerance=0.001"));
        const glia_support support = glia_model_describe(exact).support;
        assert_int_equal(glia_model_describe(fast).stop, GLIA_STOP_CONVERGED);
        assert_parameters_near(exact, fast, 0.02);
        for (size_t m = 0; m < support.machine_count; m++)
            assert_near(glia_model_describe(fast).support.machines[m].objective /
                            support.machines[m].objective,
                        1, 1e-3);
    }
}

static size_t first_row_of(const problem *of, size_t class) {
    size_t row = 0;
    while (of->y[row] != (float)class)
        row++;
    return row;
}

static void check_votes(const problem *of, const glia_model *model, const char *settings) {
    enum { CLASSES = 5, PAIRS = 10 };
    const glia_options *options = options_of(settings);
    const glia_machine *machines = glia_model_describe(model).support.machines;
    const glia_predictions *answers = decide(model, of->data);
    glia_runner *runner = keep_runner(glia_runner_new(model, &error));
    for (size_t row = 0; row < of->rows; row++) {
        const float *alone = glia_runner_decide(runner, of->x + row * of->width);
        size_t votes[CLASSES] = {0};
        for (size_t m = 0; m < PAIRS; m++) {
            const glia_decision sides = glia_model_decision(model, m);
            const float value = answers->decisions[row * PAIRS + m];
            assert_near(value, value_at(options, of, &machines[m], row), 1e-4);
            assert_near(alone[m], value, 1e-4);
            votes[*(value > 0 ? sides.positive : sides.negative) - '0']++;
        }
        const size_t won = (size_t)answers->values[row];
        for (size_t k = 0; k < CLASSES; k++)
            assert_true(votes[k] < votes[won] ||
                        (votes[k] == votes[won] && first_row_of(of, won) <= first_row_of(of, k)));
    }
}

TEST(pairs_share_their_vectors_and_vote_and_a_tie_goes_to_the_class_seen_first) {
    for (size_t i = 0; i < 2 * COUNT(kernels); i++) {
        const problem made = make(200, i % 2 ? 40 : 3, i % 2 ? 0.08 : 1, 5);
        const char *settings = text_of("scale=none %s", kernels[i / 2]);
        const glia_model *model = reloaded(svm(made.data, settings));
        const glia_support support = glia_model_describe(model).support;
        check_votes(&made, model, settings);
        assert_true(support.count <= made.rows);
        const glia_codebook *vectors =
            i < 2 ? NULL : keep_codebook(glia_model_codebook(model, &error));
        for (size_t at = 0; vectors && at < support.count * made.width; at++)
            assert_near(vectors->values[at],
                        made.x[support.rows[at / made.width] * made.width + at % made.width], 0);
    }
}

TEST(classes_against_the_rest_and_several_targets_are_each_their_own_machine) {
    const problem made = make(150, 3, 1, 3);
    float(*each)[3] = zeroed(made.rows, sizeof *each);
    float *second = zeroed(made.rows, sizeof *second);
    for (size_t row = 0; row < made.rows; row++) {
        each[row][(size_t)made.y[row]] = 1;
        second[row] = each[row][1];
    }
    const float *rest = decide(svm(made.data, "multiclass=one-vs-rest"), made.data)->decisions;
    const float *labels =
        decide(svm(wrap(made.x, each[0], made.rows, 3, 3), ""), made.data)->decisions;
    const float *alone =
        decide(svm(wrap(made.x, second, made.rows, 3, 1), ""), made.data)->decisions;
    for (size_t row = 0; row < made.rows; row++) {
        assert_near(rest[3 * row + 1], alone[row], 5e-3);
        assert_near(labels[3 * row + 1], alone[row], 5e-3);
    }
}

/* Class k is normal about 2k with deviation 1, so the true probabilities are a softmax. A linear
 * machine can match it; a Gaussian one levels off far from the boundary. Guessing misses by 0.3. */
TEST(probabilities_are_near_the_true_ones_and_the_likeliest_class_is_predicted) {
    enum { ROWS = 1200 };
    const char *const settings[] = {"", "kernel=linear", "solver=coordinate", "nu=0.6",
                                    "multiclass=one-vs-rest"};
    float x[ROWS];
    float y[ROWS];
    for (size_t i = 0; i < 2 * COUNT(settings); i++) {
        const size_t classes = 2 + i % 2;
        double miss = 0;
        for (size_t row = 0; row < ROWS; row++) {
            y[row] = (float)(row % classes);
            x[row] =
                (float)(2 * y[row] + sqrt(-2 * log(uniform(1e-9, 1))) * cos(uniform(0, 2 * M_PI)));
        }
        const glia_data *data = wrap(x, y, ROWS, 1, 1);
        const glia_predictions *answers =
            predict(reloaded(svm(data, text_of("probabilities=yes %s", settings[i / 2]))), data);
        for (size_t row = 0; row < ROWS; row++) {
            const float *p = answers->probabilities + row * classes;
            double total = 0;
            double sum = 0;
            for (size_t k = 0; k < classes; k++) {
                total += exp(-pow(x[row] - 2.0 * (double)k, 2) / 2);
                sum += p[k];
                assert_true(p[k] <= p[(size_t)answers->values[row]]);
            }
            assert_near(sum, 1, 1e-5);
            miss += fabs(p[1] - exp(-pow(x[row] - 2, 2) / 2) / total) / ROWS;
        }
        assert_true(miss < (i / 2 == 1 || i / 2 == 2 ? 0.025 : 0.15));
    }
}

TEST(a_tiny_set_has_sound_probabilities_in_the_same_order_when_reversed) {
    const char *const tables[] = {"x,y\n0,7\n1,7\n5,3\n6,3\n10,1.5\n",
                                  "x,y\n10,1.5\n6,3\n5,3\n1,7\n0,7\n"};
    const glia_data *data = csv(tables[0]);
    const glia_predictions *forward =
        predict(svm(data, "task=classification probabilities=yes c=10"), data);
    const glia_predictions *back =
        predict(svm(csv(tables[1]), "task=classification probabilities=yes c=10"), data);
    const double labels[] = {7, 7, 3, 3, 1.5};
    for (size_t i = 0; i < 15; i++) {
        assert_near(forward->probabilities[i], back->probabilities[i], 2e-3);
        assert_near(forward->values[i / 3], labels[i / 3], 0);
    }
}

TEST(class_weights_multiply_c_and_a_class_of_weight_zero_is_never_predicted) {
    problem made = make(200, 3, 1, 2);
    glia_options *options = options_of("");
    options->row_weights = made.weights = zeroed(made.rows, sizeof(double));
    for (size_t row = 0; row < made.rows; row++)
        made.weights[row] = made.y[row] > 0 ? 3 : 1;
    assert_true(same_parameters(svm(made.data, "class-weights=1=3"),
                                keep_model(glia_fit_svm(made.data, options, &error))));
    made = make(200, 3, 1, 4);
    const double *found = predict(svm(made.data, "class-weights=0=0,1=0"), made.data)->values;
    for (size_t row = 0; row < made.rows; row++)
        assert_true(found[row] >= 2);
}

TEST(defaults_work_on_raw_columns_and_a_third_survives_the_file) {
    const float x[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    const float y[] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81};
    const glia_data *squares = wrap(x, y, 10, 1, 1);
    const glia_data *table = csv("time,tiny,kind,y\n1e9,1e-7,p,no\n1000000001,2e-7,p,no\n,8e-7,q,"
                                 "yes\n1000000009,9e-7,q,yes\n");
    assert_near(predict(svm(squares, "c=100"), squares)->values[9], 81, 3);
    assert_near(evaluate(svm(table, ""), table)->accuracy, 1, 0);
    const glia_model *model = svm(squares, "gamma=0.3333333333333333");
    assert_memory_equal(predict(model, squares)->values, predict(reloaded(model), squares)->values,
                        10 * sizeof(double));
    assert_near(predict(svm(squares, "tube=9"), squares)->values[0], 40.5, 1e-3);
}

TEST(one_class_rejects_about_nu_of_its_rows_and_all_that_are_far) {
    const problem made = make(500, 3, 1, 2);
    const glia_model *model = svm(made.data, "task=one-class nu=0.2");
    assert_near(evaluate(model, made.data)->outliers, 0.18, 0.021);
    assert_near(evaluate(model, wrap(random_floats(30, 3, 5), NULL, 10, 3, 0))->outliers, 1, 0);
    /* At most nu = 0.1 of the rows lie outside, and at most four more on the plane. */
    assert_near(evaluate(svm(made.data, "task=one-class kernel=linear"), made.data)->outliers,
                0.096, 0.0041);
    const glia_data *twice = csv("a,b\n0,0\n0,1\n1,0\n1,1\n0,0\n0,1\n1,0\n1,1\n");
    assert_near(evaluate(svm(twice, "task=one-class"), twice)->outliers, 0, 0);
}

TEST(hopeless_problems_end_and_say_so) {
    const glia_data *data = csv("a,b,y\n1,99999,0\n2,99999,1\n");
    assert_int_equal(glia_model_describe(svm(data, "scale=none degree=2 gamma=1")).stop,
                     GLIA_STOP_UNCONVERGED);
    assert_contains(notes, "did not converge, as rounding drowns the answers; let --scale");
    assert_fails(glia_fit_svm(data, options_of("scale=none degree=9 gamma=1"), &error),
                 GLIA_ERROR_DATA, "overflow");
    const problem made = make(600, 3, 1, 2);
    assert_int_equal(glia_model_describe(svm(made.data, "c=10000 epochs=1")).stop,
                     GLIA_STOP_UNCONVERGED);
    assert_contains(notes, "give it more --epochs");
    assert_int_equal(glia_model_describe(svm(made.data, "kernel=linear nu=0.01")).stop,
                     GLIA_STOP_UNCONVERGED);
    assert_contains(notes, "raise --nu");
}

static bool listen(void *user, const glia_progress *progress) {
    double *latest = user;
    assert_true(progress->fraction >= latest[0] && progress->fraction <= 1);
    latest[0] = progress->fraction;
    return latest[1] > 0;
}

TEST(it_reports_its_progress_and_can_be_stopped) {
    const glia_data *data = blobs(context_with_threads(2), 900, 4, 4, 3);
    for (int i = 0; i < 4; i++) {
        double latest[] = {0, i % 2};
        glia_options *options = options_of(i < 2 ? "probabilities=yes" : "solver=coordinate");
        options->progress = listen;
        options->progress_user = latest;
        const glia_model *model = keep_model(glia_fit_svm(data, options, &error));
        assert_int_equal(glia_model_describe(model).stop,
                         i % 2 ? GLIA_STOP_CONVERGED : GLIA_STOP_CALLBACK);
        assert_true(i % 2 == 0 || latest[0] == 1);
        assert_int_equal(predict(reloaded(model), data)->rows, 900);
    }
}

static bool stop_at_second_report(void *user, const glia_progress *progress) {
    (void)progress;
    return ++*(int *)user < 2;
}

TEST(a_stop_from_within_a_solver_leaves_a_model) {
    const glia_data *data = blobs(context_with_threads(1), 900, 4, 4, 3);
    for (int i = 0; i < 2; i++) {
        int reports = 0;
        glia_options *options = options_of(i ? "probabilities=yes" : "solver=coordinate");
        options->progress = stop_at_second_report;
        options->progress_user = &reports;
        const glia_model *model = keep_model(glia_fit_svm(data, options, &error));
        assert_int_equal(glia_model_describe(model).stop, GLIA_STOP_CALLBACK);
        assert_int_equal(predict(reloaded(model), data)->rows, 900);
    }
}

TEST(the_threads_change_no_bit_though_they_share_out_the_cache) {
    assert_threads_change_nothing(glia_fit_svm, 900, 70, 4, "cache=1 probabilities=yes");
    assert_threads_change_nothing(glia_fit_svm, 1500, 70, 2, "c=10 gamma=0.05");
    assert_threads_change_nothing(glia_fit_svm, 900, 10, 5, "solver=coordinate");
}

TEST(steps_on_the_hinge_come_close_to_the_exact_solver) {
    for (size_t i = 0; i < 4; i++) {
        const problem made = make(600, 2, 1, i % 2 ? 0 : 2);
        const char *kernel = i < 2 ? "kernel=linear scale=none" : "kernel=gaussian";
        for (size_t row = 0; i == 1 && row < made.rows; row++)
            made.y[row] += 1000;
        const glia_scores *exact = evaluate(svm(made.data, kernel), made.data);
        glia_model *model = reloaded(
            svm(made.data, text_of("%s solver=sgd %s", kernel, i < 2 ? "" : "centers=60")));
        const glia_scores *found = evaluate(model, made.data);
        assert_near(i % 2 ? found->r2 : found->accuracy, i % 2 ? exact->r2 : exact->accuracy, 0.02);
        assert_ok(glia_model_train(model, made.data, options_of("epochs=1"), &error));
    }
    const problem sparse = make(300, 60, 0.05, 3);
    assert_resumes(glia_fit_svm, sparse.data, "solver=sgd centers=20 epochs=4", 2);
    const glia_data *data = blobs(context, 300, 3, 3, 0.2);
    assert_true(evaluate(mlp(data, "layers=kernel:30,8"), data)->accuracy > 0.95);
}

TEST(options_that_an_svm_cannot_honour_are_refused) {
    const char *const cases[][2] = {
        {"kernel=linear gamma=1", "--gamma applies only"},
        {"kernel=rbf degree=2", "--kernel polynomial"},
        {"nu=0.5 c=2", "--c applies only"},
        {"nu=0.9", "at most 0.5 here"},
        {"tube=0.1", "--tube applies only"},
        {"epsilon=0.1", "--tube for regression"},
        {"task=one-class probabilities=yes", "one target with classes"},
        {"solver=sgd probabilities=yes", "does not apply to --solver sgd"},
        {"solver=smo batch=4", "without --solver sgd"},
        {"solver=coordinate nu=0.1", "need --solver smo"},
        {"solver=coordinate kernel=tanh", "--kernel linear"},
        {"solver=lbfgs", "smo, coordinate or sgd"},
        {"layers=3", "does not apply to an SVM"}};
    const glia_data *data = csv("x,y\n1,0\n2,0\n3,0\n4,1\n");
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(glia_fit_svm(data, options_of(cases[i][0]), &error),
                     i == 3 ? GLIA_ERROR_DATA : GLIA_ERROR_ARGUMENT, cases[i][1]);
    glia_model *model = svm(data, "");
    assert_fails(glia_model_train(model, data, NULL, &error), GLIA_ERROR_ARGUMENT, "--solver sgd");
    assert_fails(glia_trainer_new(model, NULL, &error), GLIA_ERROR_ARGUMENT, "--solver sgd");
    assert_fails(glia_model_predict_probabilities(model, data, &error), GLIA_ERROR_ARGUMENT,
                 "without --probabilities");
    assert_fails(glia_model_new(context, 4, "3,vote:3", NULL, &error), GLIA_ERROR_ARGUMENT,
                 "--model svm");
    assert_fails(glia_model_new(context, 4, "3,kernel:5,1", NULL, &error), GLIA_ERROR_ARGUMENT,
                 "no layer can come before");
}

RUN_TESTS(CASE(all_five_formulations_reach_their_optimum_with_all_four_kernels),
          CASE(long_and_wide_problems_reach_it_whatever_the_cache_holds),
          CASE(unscaled_rows_far_from_each_other_keep_their_distances),
          CASE(a_linear_machine_gives_the_plane_and_margin_of_the_textbook),
          CASE(coordinate_descent_finds_the_exact_solvers_optimum),
          CASE(pairs_share_their_vectors_and_vote_and_a_tie_goes_to_the_class_seen_first),
          CASE(classes_against_the_rest_and_several_targets_are_each_their_own_machine),
          CASE(probabilities_are_near_the_true_ones_and_the_likeliest_class_is_predicted),
          CASE(a_tiny_set_has_sound_probabilities_in_the_same_order_when_reversed),
          CASE(class_weights_multiply_c_and_a_class_of_weight_zero_is_never_predicted),
          CASE(defaults_work_on_raw_columns_and_a_third_survives_the_file),
          CASE(one_class_rejects_about_nu_of_its_rows_and_all_that_are_far),
          CASE(hopeless_problems_end_and_say_so), CASE(it_reports_its_progress_and_can_be_stopped),
          CASE(a_stop_from_within_a_solver_leaves_a_model),
          CASE(the_threads_change_no_bit_though_they_share_out_the_cache),
          CASE(steps_on_the_hinge_come_close_to_the_exact_solver),
          CASE(options_that_an_svm_cannot_honour_are_refused))
