/* What the defaults learn. */
#include "support/support.h"

static const float gate_inputs[] = {0, 0, 0, 1, 1, 0, 1, 1};
static const float xor_targets[] = {0, 1, 1, 0};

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

/* Two interleaved spirals of 97 points each (Lang and Witbrock, 1988). */
static glia_data *spirals(void) {
    enum { ROWS = 194 };
    float *x = zeroed(2 * (size_t)ROWS, sizeof *x);
    float *y = zeroed(ROWS, sizeof *y);
    for (size_t row = 0; row < ROWS; row++) {
        const size_t turn = row / 2;
        const double radius = (row % 2 ? 6.5 : -6.5) * (104 - (double)turn) / 104;
        x[2 * row] = (float)(radius * sin((double)turn * M_PI / 16));
        x[2 * row + 1] = (float)(radius * cos((double)turn * M_PI / 16));
        y[row] = (float)(row % 2);
    }
    return wrap(x, y, ROWS, 2, 1);
}

TEST(both_full_batch_optimisers_learn_the_two_spirals) {
    const glia_data *data = spirals();
    const char *settings = "layers=30:tanh,15:tanh stop-loss=0.02 optimizer=";
    assert_true(evaluate(mlp(data, text_of("%srprop", settings)), data)->accuracy > 0.98);
    assert_true(evaluate(mlp(data, text_of("%slbfgs", settings)), data)->accuracy > 0.98);
    assert_fails(glia_fit_mlp(data, options_of("layers=4,dropout:0.1 optimizer=lbfgs"), &error),
                 GLIA_ERROR_ARGUMENT, "cannot train dropout:0.1");
}

TEST(long_batches_and_online_learning_do_not_depend_on_the_threads) {
    assert_threads_change_nothing(glia_fit_mlp, 1700, 9, 3,
                                  "layers=9,dropout:0.1 batch=full epochs=3");
    assert_threads_change_nothing(glia_fit_mlp, 1700, 9, 3, "layers=9 optimizer=lbfgs epochs=3");
    assert_threads_change_nothing(glia_fit_mlp, 7000, 9, 3,
                                  "layers=9 optimizer=sgd batch=1 epochs=2 class-weights=1=2");
}

RUN_TESTS(CASE(xor_is_learnt_on_at_least_99_of_100_seeds),
          CASE(a_square_is_fitted_in_the_users_units),
          CASE(a_distant_target_keeps_its_digits_and_a_constant_one_its_value),
          CASE(several_targets_of_two_classes_are_learnt_together),
          CASE(each_output_layer_classifies_and_its_probabilities_agree_with_its_labels),
          CASE(both_full_batch_optimisers_learn_the_two_spirals),
          CASE(long_batches_and_online_learning_do_not_depend_on_the_threads))
