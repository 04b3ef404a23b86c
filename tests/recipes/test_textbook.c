/* Hebb's rule, ADALINE and backpropagation give the numbers that are worked out on paper. */
#include "support/support.h"

enum { ROWS = 4 };
static const float xs[ROWS][2] = {{1, 2}, {-1, 0.5F}, {0.5F, -2}, {2, 1}};
static const float signs[ROWS] = {1, -1, -1, 1};

typedef double error_term(double y, double sum);

static double hebb_term(double y, double sum) {
    (void)sum;
    return y;
}

static double delta_term(double y, double sum) {
    return y - sum;
}

static double logistic_term(double y, double sum) {
    return (y > 0) - 1 / (1 + exp(-sum));
}

/* Three epochs from zero at the rate 0.1; a batch moves by the mean of its rows. */
static void check_rule(glia_fitter *function, error_term *term, size_t batch) {
    double w[3] = {0, 0, 0};
    for (size_t first = 0; first < 3 * (size_t)ROWS; first += batch) {
        double move[3] = {0, 0, 0};
        for (size_t i = first % ROWS; i < first % ROWS + batch; i++) {
            const double x[] = {xs[i][0], xs[i][1], 1};
            for (size_t j = 0; j < 3; j++)
                move[j] += 0.1 * term(signs[i], w[0] * x[0] + w[1] * x[1] + w[2]) * x[j];
        }
        for (size_t j = 0; j < 3; j++)
            w[j] += move[j] / (double)batch;
    }
    const glia_model *model =
        fit(function, wrap(xs[0], signs, ROWS, 2, 1),
            text_of("textbook=yes learning-rate=0.1 epochs=3 %s", batch > 1 ? "batch=full" : ""));
    for (size_t j = 0; j < 3; j++)
        assert_near(parameters_of(model, 0)[j], w[j], 1e-6);
}

TEST(each_single_unit_follows_its_rule_online_and_in_a_batch) {
    for (size_t batch = 1; batch <= ROWS; batch += ROWS - 1) {
        check_rule(glia_fit_hebb, hebb_term, batch);
        check_rule(glia_fit_adaline, delta_term, batch);
        check_rule(glia_fit_linear, delta_term, batch);
        check_rule(glia_fit_logistic, logistic_term, batch);
    }
}

TEST(hebb_learns_bipolar_and_in_one_pass) {
    const glia_data *data = csv("a,b,y\n1,1,1\n1,-1,-1\n-1,1,-1\n-1,-1,-1\n");
    const glia_model *model = fit(glia_fit_hebb, data, "textbook=yes");
    assert_memory_equal(parameters_of(model, 0), ((const float[]){2, 2, -2}), 3 * sizeof(float));
    assert_int_equal(glia_model_describe(model).mistakes, 0);
}

TEST(a_step_gives_its_lower_value_at_exactly_zero) {
    const float row[] = {0};
    assert_near(*glia_runner_run(
                    keep_runner(glia_runner_new(network(1, "1:step", "init=zero"), &error)), row),
                -1, 0);
    assert_near(
        *glia_runner_run(
            keep_runner(glia_runner_new(network(1, "1:binary-step", "init=zero"), &error)), row),
        0, 0);
}

/* Least squares on the same -1 and 1 is where the rule must end, whatever the columns' size. */
TEST(adalines_defaults_reach_the_least_squares_line_and_threshold_only_the_answer) {
    const glia_data *data = blobs(context, 300, 40, 2, 4);
    const glia_model *line = fit(glia_fit_linear, data, "");
    const char *const settings[] = {"", "batch=full", "scale=none"};
    const glia_coefficients *exact = keep_coefficients(glia_model_coefficients(line, &error));
    for (size_t i = 0; i < COUNT(settings); i++) {
        const glia_model *model = fit(glia_fit_adaline, data, settings[i]);
        const glia_coefficients *found = keep_coefficients(glia_model_coefficients(model, &error));
        for (size_t j = 0; j < 40; j++)
            assert_near(found->values[j], 2 * exact->values[j], 0.01);
        const float *scores =
            glia_runner_run(keep_runner(glia_runner_new(model, &error)), random_floats(40, -1, 1));
        assert_true(scores[0] + scores[1] == 1 && scores[0] * scores[1] == 0);
    }
    const glia_model *unscaled =
        fit(glia_fit_adaline, csv("x,y\n1000,a\n-3000,b\n"), "textbook=yes");
    assert_int_equal(glia_model_describe(unscaled).mistakes, 0);
    assert_fails(glia_fit_adaline(data, options_of("learning-rate=5"), &error), GLIA_ERROR_DIVERGED,
                 "diverged");
}

TEST(a_textbook_rate_that_is_too_high_can_be_watched) {
    const glia_data *data = wrap(xs[0], signs, ROWS, 2, 1);
    assert_true(
        fabsf(parameters_of(fit(glia_fit_adaline, data, "textbook=yes learning-rate=2 epochs=3"),
                            0)[0]) > 1e4);
    assert_contains(notes, "training is diverging");
    assert_fails(glia_fit_adaline(data, options_of("textbook=yes learning-rate=1e6"), &error),
                 GLIA_ERROR_DIVERGED, "diverged");
    assert_true(fabsf(parameters_of(fit(glia_fit_adaline, data, "l2=1e5"), 0)[0]) < 1e-3);
}

TEST(a_memory_recalls_its_patterns_from_noisy_and_partial_cues) {
    enum { PATTERNS = 4, CELLS = 200, ALL = PATTERNS * CELLS };
    float stored[ALL];
    float cues[ALL];
    for (size_t i = 0; i < ALL; i++) {
        stored[i] = i % CELLS == 7 ? 3 : (float)(3 + 5 * below(2));
        cues[i] = i % 10 == 1 ? 11 - stored[i] : i % 10 == 2 ? NAN : stored[i];
    }
    const glia_model *model =
        fit(glia_fit_hebb, wrap(stored, NULL, PATTERNS, CELLS, 0), "task=reconstruction");
    const double *recalled = predict(reloaded(model), wrap(cues, NULL, PATTERNS, CELLS, 0))->values;
    for (size_t i = 0; i < ALL; i++)
        assert_near(recalled[i], stored[i], 1e-12);
    double product = 0;
    for (size_t k = 0; k < PATTERNS; k++)
        product += stored[k * CELLS + 2] == stored[k * CELLS + 9] ? 1 : -1;
    assert_near(parameters_of(model, 0)[2 * CELLS + 9], product, 0);
    assert_near(parameters_of(model, 0)[CELLS * CELLS + 7], 0, 0);
    assert_true(glia_model_describe(model).mistakes == 0 && !notes[0]);
}

TEST(a_memory_says_what_it_cannot_hold) {
    const glia_options *options = options_of("task=reconstruction");
    assert_fails(glia_fit_hebb(csv("a,b\n0,1\n1,2\n"), options, &error), GLIA_ERROR_DATA,
                 "row 2, column \"b\" holds a third value");
    assert_fails(glia_fit_hebb(csv("a,b\n0,x\n1,y\n"), options, &error), GLIA_ERROR_DATA,
                 "holds text");
    fit(glia_fit_hebb, csv("a,b,c,d,e\n1,1,1,1,1\n1,1,1,1,1\n1,1,1,1,1\n1,1,1,1,0\n"),
        "task=reconstruction");
    assert_contains(notes, "1 of the 4 patterns are not recalled");
}

enum { MOST = 4 };

/* A network in doubles: w[layer][input or, last, bias][unit]. */
typedef struct paper {
    size_t layers, sizes[MOST];
    bool is_tanh;
    double w[MOST][MOST + 1][MOST], move[MOST][MOST + 1][MOST];
} paper;

static double *cell(double (*w)[MOST], const glia_layer_info *layer, size_t i) {
    return &w[i / layer->biases][i % layer->biases];
}

static paper copy_down(const glia_model *model, bool is_tanh) {
    paper net = {.layers = glia_model_describe(model).layers, .sizes = {2}, .is_tanh = is_tanh};
    for (size_t l = 0; l < net.layers; l++) {
        const glia_layer_info layer = glia_model_layer(model, l);
        net.sizes[l + 1] = layer.outputs;
        for (size_t i = 0; i < layer.weights + layer.biases; i++)
            *cell(net.w[l], &layer, i) = parameters_of(model, l)[i];
    }
    return net;
}

static double slope(const paper *net, double o) {
    return net->is_tanh ? 1 - o * o : o * (1 - o);
}

static void run_forward(const paper *net, double o[][MOST + 1]) {
    for (size_t l = 0; l < net->layers; l++) {
        o[l][net->sizes[l]] = 1;
        for (size_t j = 0; j < net->sizes[l + 1]; j++) {
            double sum = 0;
            for (size_t i = 0; i <= net->sizes[l]; i++)
                sum += net->w[l][i][j] * o[l][i];
            o[l + 1][j] = net->is_tanh ? tanh(sum) : 1 / (1 + exp(-sum));
        }
    }
}

/* Adds rate delta x to each move, and returns the row's (y - o)^2 / 2. */
static double backpropagate(paper *net, const float *x, const float *y, double rate) {
    double o[MOST][MOST + 1] = {{x[0], x[1]}};
    double delta[MOST][MOST + 1] = {{0}};
    double loss = 0;
    run_forward(net, o);
    for (size_t j = 0; j < net->sizes[net->layers] && j < MOST; j++) {
        delta[net->layers][j] = slope(net, o[net->layers][j]) * (y[j] - o[net->layers][j]);
        loss += pow(y[j] - o[net->layers][j], 2) / 2;
    }
    for (size_t l = net->layers; l-- > 0;) {
        for (size_t i = 0; i <= net->sizes[l]; i++) {
            for (size_t j = 0; j < net->sizes[l + 1]; j++) {
                delta[l][i] += slope(net, o[l][i]) * net->w[l][i][j] * delta[l + 1][j];
                net->move[l][i][j] += rate * delta[l + 1][j] * o[l][i];
            }
        }
    }
    return loss;
}

static void check_moved(const glia_model *model, paper *net, double tolerance) {
    for (size_t l = 0; l < net->layers; l++) {
        const glia_layer_info layer = glia_model_layer(model, l);
        for (size_t i = 0; i < layer.weights + layer.biases; i++) {
            assert_true(fabs(*cell(net->move[l], &layer, i)) > 10 * tolerance);
            assert_near(parameters_of(model, l)[i],
                        *cell(net->w[l], &layer, i) + *cell(net->move[l], &layer, i), tolerance);
        }
    }
}

TEST(one_step_of_textbook_backpropagation) {
    const float y[MOST] = {0.9F, 0.2F};
    const glia_data *data = wrap(xs[0], y, 1, 2, 2);
    const char *settings = "textbook=yes task=regression layers=3 learning-rate=0.5";
    const glia_model *start = mlp(data, text_of("%s epochs=0", settings));
    paper net = copy_down(start, false);
    for (size_t i = 0; i < 9; i++)
        assert_true(parameters_of(start, 0)[i] != 0 && fabsf(parameters_of(start, 0)[i]) < 0.05F);
    const double loss = backpropagate(&net, xs[0], y, 0.5);
    const glia_model *fitted = mlp(data, text_of("%s epochs=1", settings));
    check_moved(fitted, &net, 2e-8);
    assert_near(glia_model_describe(fitted).history[0].loss, loss, 1e-7);

    glia_model *own = network(2, "3,2", "textbook=yes");
    glia_trainer *trainer = keep_trainer(glia_trainer_new(own, NULL, &error));
    assert_ok(glia_trainer_learn(trainer, xs[0], y, 1, NULL, &error));
    check_moved(own, &net, 2e-8);
}

TEST(one_step_of_three_tanh_layers_on_the_mean_of_the_rows) {
    glia_model *model = network(2, "3:tanh,2:tanh,1:tanh", "init-range=0.8");
    paper net = copy_down(model, true);
    double loss = 0;
    for (size_t row = 0; row < ROWS; row++)
        loss += backpropagate(&net, xs[row], (const float[MOST]){signs[row]}, 0.3 / ROWS) / ROWS;
    assert_ok(glia_model_train(model, wrap(xs[0], signs, ROWS, 2, 1),
                               options_of("textbook=yes batch=full learning-rate=0.3 epochs=1"),
                               &error));
    check_moved(model, &net, 2e-7);
    assert_near(glia_model_describe(model).history[0].loss, loss, 1e-6);
}

TEST(textbook_defaults_learn_xor_keep_the_order_and_last_into_further_training) {
    const glia_data *data = csv("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n");
    assert_near(evaluate(mlp(data, "textbook=yes"), data)->accuracy, 1, 0);
    glia_model *model = mlp(data, "textbook=yes epochs=2");
    assert_ok(glia_model_train(model, data, options_of("epochs=3"), &error));
    assert_true(same_parameters(
        model, mlp(data, "epochs=5 scale=none shuffle=no schedule=constant batch=1 optimizer=sgd "
                         "learning-rate=0.5 layers=8:sigmoid loss=squared init-range=0.05")));
    assert_fails(glia_fit_mlp(csv("x,y\n1,0.5\n2,7\n3,1\n"), options_of("textbook=yes"), &error),
                 GLIA_ERROR_DATA, "row 2, target 1: 7 is not within the range of a sigmoid");
}

RUN_TESTS(CASE(each_single_unit_follows_its_rule_online_and_in_a_batch),
          CASE(hebb_learns_bipolar_and_in_one_pass),
          CASE(a_step_gives_its_lower_value_at_exactly_zero),
          CASE(adalines_defaults_reach_the_least_squares_line_and_threshold_only_the_answer),
          CASE(a_textbook_rate_that_is_too_high_can_be_watched),
          CASE(a_memory_recalls_its_patterns_from_noisy_and_partial_cues),
          CASE(a_memory_says_what_it_cannot_hold), CASE(one_step_of_textbook_backpropagation),
          CASE(one_step_of_three_tanh_layers_on_the_mean_of_the_rows),
          CASE(textbook_defaults_learn_xor_keep_the_order_and_last_into_further_training))
