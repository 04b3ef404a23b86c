/* The perceptron and its variants, against scalar arithmetic. */
#include "support/support.h"

static const float gate_inputs[] = {0, 0, 0, 1, 1, 0, 1, 1};
static const float xor_targets[] = {0, 1, 1, 0};

static glia_model *perceptron(const glia_data *data, const char *settings) {
    return fit(glia_fit_perceptron, data, settings);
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
            assert_int_equal(glia_model_describe(model).mistakes == 0, separable);
            assert_int_equal(glia_model_describe(model).stop,
                             separable ? GLIA_STOP_LOSS : GLIA_STOP_EPOCHS);
        }
    }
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

TEST(a_perceptron_that_is_trained_further_keeps_its_rule) {
    const glia_data *data = wrap(gate_inputs, xor_targets, 4, 2, 1);
    glia_model *model = perceptron(data, "epochs=2 shuffle=no");
    assert_ok(
        glia_model_train(model, data, options_of("epochs=3 shuffle=no schedule=constant"), &error));
    assert_true(same_parameters(model, perceptron(data, "epochs=5 shuffle=no")));
}

enum { ROWS = 45, EPOCHS = 5, MOST_UNITS = 3 };

/* Worked out in whole numbers, as at a rate of 1, so that ties are met exactly. */
typedef struct lesson {
    float x[ROWS][2], y[ROWS];
    size_t units;
    double off;
    bool by_winner;
    double now[3][MOST_UNITS], pocket[3][MOST_UNITS], mean[3][MOST_UNITS];
} lesson;

static double sum_of(const lesson *at, size_t row, size_t unit) {
    return at->now[0][unit] * at->x[row][0] + at->now[1][unit] * at->x[row][1] + at->now[2][unit];
}

static size_t class_of(const lesson *at, size_t row) {
    size_t best = at->units == 1 && sum_of(at, row, 0) > 0;
    for (size_t unit = 1; unit < at->units; unit++)
        best = sum_of(at, row, unit) > sum_of(at, row, best) ? unit : best;
    return best;
}

static size_t mistakes_of(const lesson *at) {
    size_t wrong = 0;
    for (size_t row = 0; row < ROWS; row++)
        wrong += (float)class_of(at, row) != at->y[row];
    return wrong;
}

static void learn_row(lesson *at, size_t row) {
    const size_t winner = class_of(at, row);
    const double off = at->by_winner ? 0 : at->off;
    const double x[] = {at->x[row][0], at->x[row][1], 1};
    for (size_t unit = 0; unit < at->units; unit++) {
        const double y = at->y[row] == (float)(at->units == 1 ? 1 : unit) ? 1 : off;
        const double o = (at->by_winner ? unit == winner : sum_of(at, row, unit) > 0) ? 1 : off;
        for (size_t j = 0; j < 3; j++)
            at->now[j][unit] += (y - o) * x[j];
    }
}

static lesson work_out(size_t classes, double off, bool by_winner) {
    lesson at = {.units = classes > 2 ? classes : 1, .off = off, .by_winner = by_winner};
    for (size_t row = 0; row < ROWS; row++) {
        at.x[row][0] = (float)below(9) - 4;
        at.x[row][1] = (float)below(9) - 4;
        at.y[row] = (float)(below(3) ? (size_t)(at.x[row][0] + 4) * classes / 9 : row % classes);
    }
    size_t fewest = mistakes_of(&at);
    for (size_t step = 0; step < (size_t)EPOCHS * ROWS; step++) {
        learn_row(&at, step % ROWS);
        for (size_t i = 0; i < 3 * (size_t)MOST_UNITS; i++)
            at.mean[i / MOST_UNITS][i % MOST_UNITS] +=
                at.now[i / MOST_UNITS][i % MOST_UNITS] / (EPOCHS * ROWS);
        if (mistakes_of(&at) < fewest) {
            fewest = mistakes_of(&at);
            memcpy(at.pocket, at.now, sizeof at.now);
        }
    }
    return at;
}

static void check_lesson(size_t classes, double off, bool by_winner) {
    const lesson at = work_out(classes, off, by_winner);
    const glia_data *data = wrap(at.x[0], at.y, ROWS, 2, 1);
    const char *const variants[] = {"plain", "pocket", "averaged"};
    const double *const expected[] = {at.now[0], at.pocket[0], at.mean[0]};
    for (size_t v = 0; v < COUNT(variants); v++) {
        const glia_model *model = perceptron(
            data,
            text_of("textbook=yes learning-rate=0.1 epochs=%d variant=%s output=%s multiclass=%s",
                    EPOCHS, variants[v], off ? "step" : "binary-step",
                    by_winner ? "winner" : "one-vs-rest"));
        for (size_t i = 0; i < 3 * at.units; i++)
            assert_near(parameters_of(model, 0)[i],
                        expected[v][i / at.units * MOST_UNITS + i % at.units] / 10, 1e-5);
        assert_near((double)glia_model_describe(model).mistakes,
                    ROWS * (1 - evaluate(model, data)->accuracy), 1e-9);
    }
}

TEST(each_variant_output_and_rule_gives_the_numbers_on_paper) {
    for (int round = 0; round < 10; round++) {
        check_lesson(2, round % 2 - 1, false);
        check_lesson(3, round % 2 - 1, false);
        check_lesson(3, round % 2 - 1, true);
    }
}

TEST(a_batch_of_twin_rows_averages_as_online_learning_does) {
    const float x[] = {1, 2, 1, 2, -1, 1, -1, 1, 2, 3, 2, 3, 0, 1, 0, 1};
    const float y[] = {0, 0, 1, 1, 1, 1, 0, 0};
    const float x_once[] = {1, 2, -1, 1, 2, 3, 0, 1};
    const float y_once[] = {0, 1, 1, 0};
    const char *settings = "textbook=yes variant=averaged epochs=4";
    assert_parameters_near(perceptron(wrap(x, y, 8, 2, 1), text_of("%s batch=2", settings)),
                           perceptron(wrap(x_once, y_once, 4, 2, 1), settings), 1e-6);
}

TEST(it_says_when_the_rows_were_not_separated) {
    const float and_targets[] = {0, 0, 0, 1};
    const char *const variants[] = {"variant=plain", "variant=pocket", "variant=averaged"};
    for (size_t v = 0; v < COUNT(variants); v++) {
        const glia_model_info info =
            glia_model_describe(perceptron(wrap(gate_inputs, and_targets, 4, 2, 1), variants[v]));
        assert_true(info.stop == GLIA_STOP_LOSS && info.mistakes == 0);
    }
    assert_string_equal(notes, "");
    const glia_model *model = perceptron(wrap(gate_inputs, xor_targets, 4, 2, 1), "variant=pocket");
    assert_contains(notes, "has not separated the rows: after 100 epochs it gets 1 of 4 wrong");
    assert_int_equal(glia_model_describe(reloaded(model)).mistakes, 1);
}

TEST(further_training_still_stops_on_separation) {
    const glia_data *data = csv("a,b,y\n0,0,1\n0,1,1\n1,0,1\n1,1,0\n");
    glia_model *model = perceptron(data, "textbook=yes output=binary-step epochs=1");
    assert_ok(glia_model_train(model, data, NULL, &error));
    assert_int_equal(glia_model_describe(model).epochs, 5);
    const glia_coefficients *found = keep_coefficients(glia_model_coefficients(model, &error));
    assert_near(found->values[0], -0.2, 1e-7);
    assert_near(found->values[1], -0.1, 1e-7);
    assert_near(found->intercepts[0], 0.3, 1e-7);
}

TEST(association_units_are_fixed_signs_and_make_xor_separable) {
    const glia_data *data = wrap(gate_inputs, xor_targets, 4, 2, 1);
    for (int seed = 0; seed < 40; seed++) {
        const char *settings =
            text_of("associations=60 seed=%d textbook=%s", seed / 2, seed % 2 ? "yes" : "no");
        glia_model *model = perceptron(data, settings);
        const float *start = parameters_of(perceptron(data, text_of("%s epochs=0", settings)), 0);
        assert_int_equal(glia_model_describe(model).mistakes, 0);
        assert_ok(
            glia_model_train(model, data, options_of("optimizer=adamw batch=2 epochs=2"), &error));
        assert_memory_equal(parameters_of(model, 0), start, 180 * sizeof(float));
        for (size_t i = 0; i < 120; i++)
            assert_near(fabsf(start[i]), 1, 0);
    }
}

TEST(variants_resume_and_do_not_depend_on_the_threads) {
    const char *const settings[] = {"epochs=4 variant=pocket",
                                    "epochs=4 variant=averaged multiclass=winner",
                                    "epochs=4 associations=20"};
    for (size_t i = 0; i < COUNT(settings); i++) {
        assert_resumes(glia_fit_perceptron, blobs(context, 90, 4, 3, 3), settings[i], 2);
        assert_threads_change_nothing(glia_fit_perceptron, 5000, 4, 2 + i % 2, settings[i]);
    }
}

TEST(options_that_it_cannot_honour_are_refused) {
    const glia_data *data = blobs(context, 90, 4, 3, 3);
    const char *const refusals[][2] = {{"output=tanh", "step or binary-step"},
                                       {"multiclass=softmax", "one-vs-rest or winner"},
                                       {"variant=pocket validation=0.2", "no validation rows"},
                                       {"solver=sgd", "does not apply"}};
    for (size_t i = 0; i < COUNT(refusals); i++)
        assert_fails(glia_fit_perceptron(data, options_of(refusals[i][0]), &error),
                     GLIA_ERROR_ARGUMENT, refusals[i][1]);
}

RUN_TESTS(CASE(the_perceptron_learns_exactly_the_separable_gates),
          CASE(the_perceptron_takes_several_classes_and_only_its_own_options),
          CASE(a_perceptron_that_is_trained_further_keeps_its_rule),
          CASE(each_variant_output_and_rule_gives_the_numbers_on_paper),
          CASE(a_batch_of_twin_rows_averages_as_online_learning_does),
          CASE(it_says_when_the_rows_were_not_separated),
          CASE(further_training_still_stops_on_separation),
          CASE(association_units_are_fixed_signs_and_make_xor_separable),
          CASE(variants_resume_and_do_not_depend_on_the_threads),
          CASE(options_that_it_cannot_honour_are_refused))
