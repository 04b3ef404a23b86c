/* Optimisers, schedules and weights, against scalar arithmetic on the line o = w x + b. */
#include "support/support.h"

enum { ROWS = 3 };
static const float xs[ROWS] = {1, -2, 0.5F};
static const float ys[ROWS] = {2, 0.5F, -1};

static glia_model *line(void) {
    glia_model *model = network(1, "1", "");
    assert_ok(
        glia_model_set_weights(model, 0, (const float[]){0.3F}, (const float[]){-0.2F}, &error));
    return model;
}

static glia_model *trained_line(const glia_data *data, const char *settings) {
    glia_model *model = line();
    assert_ok(glia_model_train(model, data, options_of(settings), &error));
    return model;
}

typedef struct rule {
    const char *settings;
    double momentum, beta1, beta2, epsilon, l2, decay;
} rule;

typedef struct scalar {
    double value, first, second;
} scalar;

/* As the papers state them, with the bias corrections in their place. */
static void step_scalar(scalar *of, const rule *by, double gradient, int step, bool decays) {
    const double rate = 0.1;
    gradient += decays ? by->l2 * of->value : 0;
    if (by->beta2 == 0) {
        of->first = by->momentum * of->first + gradient;
        of->value -= rate * (strstr(by->settings, "nesterov") ? gradient + by->momentum * of->first
                                                              : of->first);
        return;
    }
    of->first = by->beta1 * of->first + (1 - by->beta1) * gradient;
    of->second = by->beta2 * of->second + (1 - by->beta2) * gradient * gradient;
    const double mean = of->first / (1 - pow(by->beta1, step));
    const double square =
        of->second / (strstr(by->settings, "rmsprop") ? 1 : 1 - pow(by->beta2, step));
    of->value -=
        rate * (mean / (sqrt(square) + by->epsilon) + (decays ? by->decay * of->value : 0));
}

static void check_rule(const rule *by, size_t batch) {
    const glia_model *model =
        trained_line(wrap(xs, ys, ROWS, 1, 1),
                     text_of("%s learning-rate=0.1 schedule=constant shuffle=no epochs=4 batch=%zu",
                             by->settings, batch));
    scalar w = {0.3, 0, 0};
    scalar b = {-0.2, 0, 0};
    for (int epoch = 0, step = 1; epoch < 4; epoch++) {
        double loss = 0;
        for (size_t first = 0; first < ROWS; first += batch, step++) {
            const size_t end = first + batch < ROWS ? first + batch : ROWS;
            double by_w = 0;
            double by_b = 0;
            for (size_t i = first; i < end; i++) {
                const double miss = w.value * xs[i] + b.value - ys[i];
                loss += miss * miss / 2 / ROWS;
                by_w += miss * xs[i] / (double)(end - first);
                by_b += miss / (double)(end - first);
            }
            step_scalar(&w, by, by_w, step, true);
            step_scalar(&b, by, by_b, step, false);
        }
        assert_near(glia_model_describe(model).history[epoch].loss, loss, 1e-5);
    }
    assert_near(parameters_of(model, 0)[0], w.value, 1e-5);
    assert_near(parameters_of(model, 0)[1], b.value, 1e-5);
}

TEST(each_optimiser_follows_its_formula_online_in_batches_and_in_full) {
    const rule rules[] = {
        {"optimizer=sgd", 0, 0, 0, 0, 0, 0},
        {"optimizer=sgd weight-decay=0.3", 0, 0, 0, 0, 0.3, 0},
        {"optimizer=momentum", 0.9, 0, 0, 0, 0, 0},
        {"momentum=0.5 weight-decay=0.3", 0.5, 0, 0, 0, 0.3, 0},
        {"optimizer=adam", 0, 0.9, 0.999, 1e-8, 0, 0},
        {"optimizer=adam beta1=0 epsilon=0", 0, 0, 0.999, 0, 0, 0},
        {"optimizer=adam beta1=0.5 beta2=0.8 epsilon=0.1 weight-decay=0.3", 0, 0.5, 0.8, 0.1, 0.3,
         0},
        {"optimizer=nesterov", 0.9, 0, 0, 0, 0, 0},
        {"optimizer=nesterov momentum=0.5 l2=0.9", 0.5, 0, 0, 0, 0.3, 0},
        {"optimizer=rmsprop", 0, 0, 0.9, 1e-8, 0, 0},
        {"optimizer=rmsprop beta2=0.5 epsilon=0.1 weight-decay=0.3", 0, 0, 0.5, 0.1, 0.3, 0},
        {"optimizer=adamw", 0, 0.9, 0.999, 1e-8, 0, 0.05},
        {"weight-decay=0", 0, 0.9, 0.999, 1e-8, 0, 0}};
    for (size_t i = 0; i < COUNT(rules); i++)
        for (size_t batch = 1; batch <= ROWS; batch++)
            check_rule(&rules[i], batch);
}

/* Igel and Huesken's iRPROP-. `first` is the last gradient, and `second` the step. */
static void step_rprop(scalar *of, double gradient) {
    const double agreement = gradient * of->first;
    of->second *= agreement > 0 ? 1.2 : agreement < 0 ? 0.5 : 1;
    of->first = agreement < 0 ? 0 : gradient;
    of->value -= of->second * ((of->first > 0) - (of->first < 0));
}

TEST(rprop_follows_its_paper_and_stops_on_the_weights_that_reached_the_loss) {
    const glia_data *data = wrap(xs, ys, ROWS, 1, 1);
    scalar w = {0.3, 0, 0.25};
    scalar b = {-0.2, 0, 0.25};
    for (int epochs = 1; epochs <= 12; epochs++) {
        double by_w = 0;
        double by_b = 0;
        for (size_t i = 0; i < ROWS; i++) {
            by_w += (w.value * xs[i] + b.value - ys[i]) * xs[i];
            by_b += w.value * xs[i] + b.value - ys[i];
        }
        step_rprop(&w, by_w);
        step_rprop(&b, by_b);
        const float *found = parameters_of(
            trained_line(data, text_of("optimizer=rprop learning-rate=0.25 epochs=%d", epochs)), 0);
        assert_near(found[0], w.value, 1e-6);
        assert_near(found[1], b.value, 1e-6);
    }
    const glia_model *model = trained_line(data, "optimizer=rprop stop-loss=0.8");
    const glia_model_info info = glia_model_describe(model);
    assert_true(info.stop == GLIA_STOP_LOSS && info.epochs > 1);
    assert_near(pow(evaluate(model, data)->rmse, 2) / 2, info.history[info.epochs - 1].loss, 1e-6);
}

TEST(a_full_batch_in_parts_is_the_mean_over_all_rows) {
    enum { COPIES = 500 };
    float x[COPIES * ROWS];
    float y[COPIES * ROWS];
    for (size_t i = 0; i < COUNT(x); i++) {
        x[i] = xs[i / COPIES];
        y[i] = ys[i / COPIES];
    }
    const char *settings = "batch=full epochs=5 momentum=0.5 learning-rate=0.2 weight-decay=0.1";
    assert_parameters_near(trained_line(wrap(x, y, COUNT(x), 1, 1), settings),
                           trained_line(wrap(xs, ys, ROWS, 1, 1), settings), 1e-4);
}

static bool record_rate(void *user, const glia_progress *progress) {
    ((double *)user)[progress->epoch - 1] = progress->learning_rate;
    return true;
}

/* With one step in each of ten epochs. */
static const double *rates_of(const char *settings) {
    glia_options *options = options_of(text_of("%s epochs=10 learning-rate=0.1", settings));
    options->progress = record_rate;
    options->progress_user = zeroed(10, sizeof(double));
    assert_ok(glia_model_train(line(), wrap(xs, ys, ROWS, 1, 1), options, &error));
    return options->progress_user;
}

TEST(schedules_follow_their_formula) {
    const double *constant = rates_of("schedule=constant");
    const double *step = rates_of("step-epochs=4 step-factor=0.5");
    const double *cosine = rates_of("schedule=cosine");
    const double *cycle = rates_of("schedule=one-cycle");
    for (int i = 0; i < 10; i++) {
        assert_near(constant[i], 0.1, 0);
        assert_near(step[i], i < 4 ? 0.1 : i < 8 ? 0.05 : 0.025, 1e-15);
        assert_near(cosine[i], 0.1 * pow(cos(M_PI * i / 20), 2), 1e-15);
        assert_near(cycle[i],
                    i < 3 ? 0.004 + 0.096 * pow(sin(M_PI * i / 6), 2)
                          : 0.1 * pow(cos(M_PI * (i - 3) / 14), 2),
                    1e-15);
    }
}

static const char plain[] =
    "layers=4:tanh scale=none batch=full epochs=9 optimizer=sgd learning-rate=0.5";

TEST(a_weight_of_two_is_the_row_twice_and_zero_is_no_row) {
    const glia_model *expected = mlp(csv("x,y\n1,a\n1,a\n2,b\n3,c\n"), plain);
    const glia_data *weighted = csv("x,y,w\n1,a,20\n2,b,10\n9,b,0\n3,c,10\n");
    assert_parameters_near(mlp(weighted, text_of("%s weight-column=w", plain)), expected, 1e-6);
    glia_options *options = options_of(text_of("%s ignore=w", plain));
    options->row_weights = (const double[]){2, 1, 0, 1};
    assert_parameters_near(keep_model(glia_fit_mlp(weighted, options, &error)), expected, 1e-6);
    assert_parameters_near(mlp(csv("x,y\n1,a\n2,b\n3,c\n"), text_of("%s class-weights=a=2", plain)),
                           expected, 1e-6);
}

TEST(balanced_classes_weigh_the_same) {
    assert_parameters_near(
        mlp(csv("x,y\n1,a\n1,a\n1,a\n2,b\n"), text_of("%s class-weights=balanced", plain)),
        mlp(csv("x,y\n1,a\n2,b\n"), plain), 1e-6);
}

TEST(bad_weights_are_refused) {
    const glia_data *data = csv("x,w,v,y\n1,1,0,a\n2,-1,0,b\n");
    assert_fails(glia_fit_mlp(data, options_of("weight-column=w"), &error), GLIA_ERROR_DATA,
                 "weight of row 2 is -1");
    assert_fails(glia_fit_mlp(data, options_of("weight-column=v"), &error), GLIA_ERROR_DATA,
                 "every row has the weight 0");
    assert_fails(glia_fit_mlp(data, options_of("class-weights=c=1"), &error), GLIA_ERROR_DATA,
                 "no class \"c\"");
    assert_fails(glia_fit_mlp(data, options_of("class-weights=a:1"), &error), GLIA_ERROR_ARGUMENT,
                 "CLASS=WEIGHT");
}

/* A unit that is dead from the start has a gradient only through its decay, so its weight and its
 * moments shrink past the smallest normal float. */
TEST(dead_units_leave_no_subnormal_numbers) {
    glia_model *model = network(1, "1:relu,1", "");
    assert_ok(glia_model_set_weights(model, 0, (const float[]){0.5F}, (const float[]){-9}, &error));
    const glia_data *data = wrap(xs, ys, ROWS, 1, 1);
    for (int round = 0; round < 200; round++) {
        assert_ok(glia_model_train(
            model, data, options_of("epochs=1 schedule=constant learning-rate=0.1 weight-decay=5"),
            &error));
        assert_int_not_equal(fpclassify(parameters_of(model, 0)[0]), FP_SUBNORMAL);
    }
    assert_near(parameters_of(model, 0)[0], 0, 0);
}

TEST(the_own_loop_agrees_with_itself_and_with_the_epoch_loop) {
    const char *layers = "20:relu,dropout:0.3,9:maxout,2:sigmoid";
    const float *x = random_floats(36, -1, 1);
    const float *y = random_floats(24, 0, 1);
    glia_model *models[] = {network(3, layers, ""), network(3, layers, ""), network(3, layers, "")};
    glia_trainer *fused = keep_trainer(glia_trainer_new(models[0], NULL, &error));
    glia_trainer *staged = keep_trainer(glia_trainer_new(models[1], NULL, &error));
    for (size_t first = 0; first < 12; first += 4) {
        double losses[2];
        assert_ok(glia_trainer_learn(fused, x + 3 * first, y + 2 * first, 4, &losses[0], &error) &&
                  glia_trainer_forward(staged, x + 3 * first, 4, &error) &&
                  glia_trainer_backward(staged, y + 2 * first, &losses[1], &error) &&
                  glia_trainer_step(staged, &error));
        assert_near(losses[0], losses[1], 0);
    }
    assert_ok(glia_model_train(models[2], wrap(x, y, 12, 3, 2),
                               options_of("epochs=1 batch=4 shuffle=no schedule=constant"),
                               &error));
    assert_true(same_parameters(models[0], models[1]) && same_parameters(models[0], models[2]));
    assert_false(same_parameters(models[0], network(3, layers, "")));
}

TEST(gradients_add_up_until_a_step_which_a_runner_sees_at_once) {
    glia_model *model = line();
    glia_runner *runner = keep_runner(glia_runner_new(model, &error));
    glia_trainer *trainer =
        keep_trainer(glia_trainer_new(model, options_of("optimizer=sgd"), &error));
    assert_ok(glia_trainer_set_learning_rate(trainer, 0.5, &error));
    for (size_t rows = 1; rows <= ROWS; rows += 2)
        assert_ok(glia_trainer_forward(trainer, xs, rows, &error) &&
                  glia_trainer_backward_from(trainer, ys, &error));
    assert_ok(glia_trainer_step(trainer, &error));
    /* The weight's gradient is 2 + (2 - 1 - 0.5), and the bias's 2 + (2 + 0.5 - 1). */
    assert_near(*glia_runner_run(runner, (const float[]){2}), 2 * (0.3 - 1.25) + (-0.2 - 1.75),
                1e-6);
}

TEST(the_own_loop_refuses_misuse) {
    glia_model *model = mlp(csv("x,y\n1,a\n2,b\n3,c\n"), "epochs=1");
    glia_trainer *trainer = keep_trainer(glia_trainer_new(model, NULL, &error));
    assert_fails(glia_trainer_backward(trainer, ys, NULL, &error), GLIA_ERROR_ARGUMENT,
                 "glia_trainer_forward first");
    assert_fails(glia_trainer_step(trainer, &error), GLIA_ERROR_ARGUMENT, "no gradient");
    assert_fails(glia_trainer_learn(trainer, xs, ys, 0, NULL, &error), GLIA_ERROR_ARGUMENT,
                 "at least one row");
    assert_fails(glia_trainer_learn(trainer, xs, ys, 2, NULL, &error), GLIA_ERROR_DATA,
                 "row 2, target 1: 0.5 is not the index");
    assert_fails(glia_trainer_learn(trainer, (const float[]){INFINITY}, ys, 1, NULL, &error),
                 GLIA_ERROR_DATA, "row 1 has an infinite input");
    assert_fails(glia_trainer_new(model, options_of("epochs=3"), &error), GLIA_ERROR_ARGUMENT,
                 "--epochs does not apply");
    assert_fails(
        glia_model_train(network(1, "1:sigmoid", ""), wrap(xs, ys, ROWS, 1, 1), NULL, &error),
        GLIA_ERROR_DATA, "0 to 1");
    assert_fails(glia_model_set_weights(model, 9, xs, NULL, &error), GLIA_ERROR_ARGUMENT,
                 "no layer 9");
    assert_fails(glia_model_set_weights(line(), 0, (const float[]){NAN}, NULL, &error),
                 GLIA_ERROR_ARGUMENT, "weights[0]");
}

RUN_TESTS(CASE(each_optimiser_follows_its_formula_online_in_batches_and_in_full),
          CASE(rprop_follows_its_paper_and_stops_on_the_weights_that_reached_the_loss),
          CASE(a_full_batch_in_parts_is_the_mean_over_all_rows),
          CASE(schedules_follow_their_formula),
          CASE(a_weight_of_two_is_the_row_twice_and_zero_is_no_row),
          CASE(balanced_classes_weigh_the_same), CASE(bad_weights_are_refused),
          CASE(dead_units_leave_no_subnormal_numbers),
          CASE(the_own_loop_agrees_with_itself_and_with_the_epoch_loop),
          CASE(gradients_add_up_until_a_step_which_a_runner_sees_at_once),
          CASE(the_own_loop_refuses_misuse))
