/* What the defaults learn. */
#include "support/support.h"

static const float gate_inputs[] = {0, 0, 0, 1, 1, 0, 1, 1};
static const float xor_targets[] = {0, 1, 1, 0};

static glia_model *perceptron(const glia_data *data, const char *settings) {
    return keep_model(glia_fit_perceptron(data, options_of(settings), &error));
}

static int seeds_that_learn_xor(const char *settings) {
    const glia_data *data = wrap(gate_inputs, xor_targets, 4, 2, 1);
    int learnt = 0;
    for (int seed = 0; seed < 100; seed++)
        learnt += evaluate(mlp(data, text_of("seed=%d %s", seed, settings)), data)->accuracy == 1;
    return learnt;
}

TEST(xor_is_learnt_on_at_least_99_of_100_seeds) {
    assert_in_range(seeds_that_learn_xor(""), 99, 100);
    assert_in_range(seeds_that_learn_xor("layers=8:tanh"), 99, 100);
}

/* All sixteen functions of two bits but the two constants: only XOR and its negation defeat it. */
TEST(the_perceptron_learns_exactly_the_separable_gates) {
    for (unsigned table = 1; table < 15; table++) {
        float *targets = zeroed(4, sizeof *targets);
        for (unsigned row = 0; row < 4; row++)
            targets[row] = (float)(table >> row & 1);
        const glia_data *data = wrap(gate_inputs, targets, 4, 2, 1);
        for (int seed = 0; seed < 20; seed++) {
            const glia_model *model = perceptron(data, text_of("seed=%d", seed));
            const bool separable = table != 6 && table != 9;
            assert_int_equal(evaluate(model, data)->accuracy == 1, separable);
            assert_int_equal(glia_model_describe(model).stop,
                             separable ? GLIA_STOP_LOSS : GLIA_STOP_EPOCHS);
        }
    }
}

/* Quarters keep the arithmetic exact, so a sum of exactly zero is met too. */
TEST(the_perceptron_follows_rosenblatts_rule) {
    enum { ROWS = 30 };
    float x[ROWS][2];
    float y[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        x[i][0] = (float)below(9) - 4;
        x[i][1] = (float)below(9) - 4;
        y[i] = below(2) ? 1 : -1;
    }
    const glia_model *model =
        perceptron(wrap(x[0], y, ROWS, 2, 1),
                   "scale=none shuffle=no init-range=0 learning-rate=0.25 epochs=5");
    double theta[3] = {0, 0, 0};
    for (size_t i = 0; i < 5 * (size_t)ROWS; i++) {
        const double row[3] = {x[i % ROWS][0], x[i % ROWS][1], 1};
        const double o = theta[0] * row[0] + theta[1] * row[1] + theta[2] > 0 ? 1 : -1;
        for (size_t j = 0; j < 3; j++)
            theta[j] += 0.25 * (y[i % ROWS] - o) * row[j];
    }
    for (size_t j = 0; j < 3; j++)
        assert_near(parameters_of(model, 0)[j], theta[j], 0);
}

TEST(the_perceptron_takes_several_classes_and_only_its_own_options) {
    const glia_data *data = blobs(context, 200, 6, 4, 0.2);
    const glia_model *model = perceptron(data, "");
    assert_near(evaluate(model, data)->accuracy, 1, 0);
    assert_fails(glia_model_predict_probabilities(model, data, &error), GLIA_ERROR_ARGUMENT,
                 "no probabilities");
    assert_fails(glia_fit_perceptron(data, options_of("layers=4"), &error), GLIA_ERROR_ARGUMENT,
                 "--layers does not apply to a perceptron");
    assert_fails(glia_fit_perceptron(data, options_of("task=regression"), &error),
                 GLIA_ERROR_ARGUMENT, "--task");
}

TEST(a_square_is_fitted_in_the_users_units) {
    const float x[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    const float y[] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81};
    const glia_data *data = wrap(x, y, 10, 1, 1);
    assert_near(predict(mlp(data, ""), data)->values[9], 81, 1);
    const char *const others[] = {"loss=huber", "output=sigmoid", "output=tanh", "output=relu",
                                  "output=maxout"};
    for (size_t i = 0; i < COUNT(others); i++)
        assert_near(predict(mlp(data, others[i]), data)->values[7], 49, 3);
}

TEST(a_distant_target_keeps_its_digits_and_a_constant_one_its_value) {
    const glia_data *data =
        csv("x,far,flat\n0,1000000000000,7.5\n1,1000000000001,7.5\n2,1000000000002,7.5\n");
    const glia_predictions *answers = predict(mlp(data, "target=flat,far"), data);
    for (size_t row = 0; row < 3; row++) {
        assert_near(answers->values[2 * row], 7.5, 0);
        assert_near(answers->values[2 * row + 1], 1e12 + (double)row, 0.05);
    }
}

TEST(several_targets_of_two_classes_are_learnt_together) {
    const glia_data *data = csv("a,b,and,xor\n0,0,no,0\n0,1,no,1\n1,0,no,1\n1,1,yes,0\n");
    const glia_model *model = mlp(data, "target=and,xor");
    const glia_predictions *answers = predict(model, data);
    assert_true(answers->targets == 2 && answers->classes == 4);
    assert_string_equal(text_of("%s %s", answers->labels[6], answers->labels[7]), "yes 0");
    assert_true(answers->probabilities[13] > 0.9 && answers->probabilities[14] > 0.9);
    const glia_scores *scores = evaluate(model, data);
    assert_true(scores->accuracy == 1 && scores->target_count == 2 &&
                scores->targets[1].roc_auc == 1);
}

TEST(each_output_layer_classifies_and_its_probabilities_agree_with_its_labels) {
    const char *const settings[] = {
        "", "loss=binary", "loss=categorical", "loss=squared", "output=tanh", "output=identity"};
    for (size_t i = 0; i < 2 * COUNT(settings); i++) {
        const size_t classes = i % 2 ? 2 : 5;
        const glia_data *unseen = blobs(context, 50, 6, classes, 0.3);
        const glia_model *model =
            mlp(blobs(context, 150, 6, classes, 0.3), text_of("layers=32 %s", settings[i / 2]));
        const glia_predictions *answers = predict(model, unseen);
        assert_near(evaluate(model, unseen)->accuracy, 1, 0);
        for (size_t row = 0; answers->probabilities && row < answers->rows; row++) {
            const float *p = answers->probabilities + row * classes;
            double sum = 0;
            for (size_t k = 0; k < classes; k++) {
                assert_true(p[k] >= 0 && p[k] <= p[(size_t)answers->values[row]]);
                sum += p[k];
            }
            assert_near(sum, 1, 1e-6);
        }
    }
}

TEST(a_perceptron_that_is_trained_further_keeps_its_rule) {
    const glia_data *data = wrap(gate_inputs, xor_targets, 4, 2, 1);
    glia_model *model = perceptron(data, "epochs=2 shuffle=no");
    assert_ok(
        glia_model_train(model, data, options_of("epochs=3 shuffle=no schedule=constant"), &error));
    assert_true(same_parameters(model, perceptron(data, "epochs=5 shuffle=no")));
}

RUN_TESTS(CASE(xor_is_learnt_on_at_least_99_of_100_seeds),
          CASE(the_perceptron_learns_exactly_the_separable_gates),
          CASE(the_perceptron_follows_rosenblatts_rule),
          CASE(the_perceptron_takes_several_classes_and_only_its_own_options),
          CASE(a_square_is_fitted_in_the_users_units),
          CASE(a_distant_target_keeps_its_digits_and_a_constant_one_its_value),
          CASE(several_targets_of_two_classes_are_learnt_together),
          CASE(each_output_layer_classifies_and_its_probabilities_agree_with_its_labels),
          CASE(a_perceptron_that_is_trained_further_keeps_its_rule))
