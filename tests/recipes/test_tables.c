/* The defaults for tables: bins, the second fit on all rows, and the threshold. */
#include "support/support.h"

static const char *setting(const glia_model *model, const char *name) {
    const glia_model_info info = glia_model_describe(model);
    for (size_t i = 0; i < info.setting_count; i++)
        if (strcmp(info.settings[i].name, name) == 0)
            return info.settings[i].value;
    return "";
}

TEST(bins_are_ramps_between_quantiles_beside_a_smooth_clip) {
    float x[101];
    for (size_t i = 0; i < COUNT(x); i++)
        x[i] = (float)(i * i);
    glia_model *model = mlp(wrap(x, x, COUNT(x), 1, 1), "layers=bins:4 scale=none epochs=0");
    const float weights[] = {1, 10, 100, 1000, 10000};
    const float bias = 0;
    assert_ok(glia_model_set_weights(model, 1, weights, &bias, &error));
    const float *answer = glia_runner_run(keep_runner(glia_runner_new(reloaded(model), &error)),
                                          (const float[]){3000});
    const double clipped = 3000 / sqrt(1 + 1e6);
    assert_near(*answer, clipped + 10 + 100 + 1000 * (3000.0 - 2500) / (5625 - 2500), 1e-3);
}

TEST(a_table_is_fitted_again_on_all_its_rows_unless_the_user_sets_the_length) {
    const glia_data *data = blobs(context, 300, 3, 2, 1);
    const glia_model *model = mlp(data, "");
    const glia_model_info info = glia_model_describe(model);
    assert_true(info.training_rows == 300 && info.validation_rows == 0);
    assert_string_equal(setting(model, "layers"), "bins:24,256,dropout:0.1,128");
    assert_true(same_parameters(model, mlp(data, text_of("epochs=%zu", info.epochs))));
    assert_int_equal(glia_model_describe(mlp(data, "refit=no")).validation_rows, 45);
    assert_int_equal(glia_model_describe(mlp(data, "validation=0.1")).training_rows, 270);
    assert_int_equal(glia_model_describe(mlp(data, "layers=4 epochs=7")).epochs, 7);
}

TEST(either_run_of_a_refit_can_be_resumed) {
    const glia_data *data = blobs(context, 300, 3, 2, 1);
    const char *settings = "layers=bins:6,8 refit=yes epochs=6 validation=0.2";
    assert_int_equal(assert_resumes(glia_fit_mlp, data, settings, 2).epoch, 2);
    assert_int_equal(assert_resumes(glia_fit_mlp, data, settings, 7).epoch, 1);
}

TEST(a_step_in_a_skewed_column_is_learnt) {
    enum { ROWS = 1500 };
    float *x = random_floats((size_t)2 * ROWS, -4, 4);
    float *y = zeroed(ROWS, sizeof *y);
    for (size_t row = 0; row < ROWS; row++) {
        y[row] = (x[2 * row] > -2 ? 1.0F : 0.0F) + x[2 * row + 1] / 20;
        x[2 * row] = expf(2 * x[2 * row]);
    }
    const glia_model *model = mlp(wrap(x, y, 1000, 2, 1), "");
    assert_true(evaluate(model, wrap(x + 2000, y + 1000, 500, 2, 1))->r2 > 0.85);
}

TEST(a_class_of_one_percent_gets_about_that_probability) {
    enum { ROWS = 8000 };
    float *x = random_floats((size_t)3 * ROWS, 0, 1);
    float *y = zeroed(ROWS, sizeof *y);
    for (size_t row = 0; row < ROWS; row++)
        y[row] = uniform(0, 1) < 0.02 * x[3 * row] ? 1 : 0;
    const glia_data *data = wrap(x, y, ROWS, 3, 1);
    const glia_model *model = mlp(data, "layers=bins:12,32");
    const glia_predictions *answers =
        keep_predictions(glia_model_predict_probabilities(model, data, &error));
    double mean = 0;
    for (size_t row = 0; row < ROWS; row++)
        mean += answers->probabilities[2 * row + 1] / ROWS;
    const double share = glia_data_column(data, 3).mean;
    assert_near(mean, share, 0.002);
    assert_near(evaluate(model, data)->baseline_accuracy, 1 - share, 1e-12);
}

TEST(a_stored_threshold_decides_everywhere) {
    const glia_data *data = blobs(context, 200, 1, 2, 3);
    const glia_model *model = reloaded(fit(glia_fit_logistic, data, "threshold=0.45"));
    const glia_predictions *answers =
        keep_predictions(glia_model_predict_probabilities(model, data, &error));
    size_t turned = 0;
    size_t seconds = 0;
    for (size_t row = 0; row < 200; row++) {
        const float chance = answers->probabilities[2 * row + 1];
        assert_true(answers->values[row] == (chance > 0.45));
        turned += chance > 0.45 && chance < 0.5;
        seconds += chance > 0.45;
    }
    const size_t *confusion = evaluate(model, data)->confusion;
    assert_true(turned > 0 && confusion[1] + confusion[3] == seconds);
    assert_true(glia_model_describe(model).threshold == 0.45);
    assert_fails(glia_model_set_threshold(reloaded(model), 1, &error), GLIA_ERROR_ARGUMENT,
                 "threshold");
    assert_fails(glia_fit_mlp(blobs(context, 30, 1, 3, 1), options_of("threshold=0.2"), &error),
                 GLIA_ERROR_ARGUMENT, "two classes");
}

static const glia_model *lender(void) {
    return fit(glia_fit_logistic,
               csv("Income;Region;Since;repaid\n1.200,5;north;13.02.2020;no\n"
                   "52.000;south;01.03.2019;yes\n900;south;05.11.2021;no\n"
                   "48.000;north;20.01.2018;yes\n"),
               "");
}

TEST(a_named_row_is_read_as_the_training_file_was_and_allocates_nothing) {
    const glia_model *model = lender();
    const glia_predictions *expected = keep_predictions(glia_model_predict_probabilities(
        model, csv_for(model, "Income,Region,Since\n41000,north,2019-04-03\nNA,,\n"), &error));
    glia_runner *runner = keep_runner(glia_runner_new(model, &error));
    glia_named_value row[] = {
        {"since", "03.04.2019"}, {"note", "x"}, {" INCOME", "41.000"}, {"region", "North"}};
    glia_answer answer;
    const size_t calls = allocated.calls;
    assert_ok(glia_runner_answer(runner, row, 4, &answer, &error));
    assert_true(allocated.calls == calls && answer.unseen_count == 0);
    assert_string_equal(answer.label, "yes");
    assert_near(answer.probability, expected->probabilities[1], 1e-6);
    row[2].value = "999.125";
    assert_ok(glia_runner_answer(runner, row, 4, &answer, &error));
    assert_true(answer.probability < 0.99);
    row[0].value = NULL;
    row[2].value = "NA";
    row[3].value = "west";
    assert_ok(glia_runner_answer(runner, row, 4, &answer, &error));
    assert_near(answer.outputs[1], expected->probabilities[3], 1e-6);
    assert_string_equal(answer.unseen, "Region");
}

TEST(a_named_row_must_be_whole_and_sound) {
    glia_runner *runner = keep_runner(glia_runner_new(lender(), &error));
    const char *const cases[][3] = {
        {"incom", "1", "no \"Income\", and the model knows no \"incom\""},
        {"income", "much", "\"much\" is not a finite number"},
        {"income", "inf", "not a finite number"},
        {"region", "south", "\"Region\" twice"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const glia_named_value row[] = {
            {"region", "north"}, {"since", ""}, {cases[i][0], cases[i][1]}};
        glia_answer answer;
        assert_fails(glia_runner_answer(runner, row, 3, &answer, &error), GLIA_ERROR_DATA,
                     cases[i][2]);
    }
}

RUN_TESTS(CASE(bins_are_ramps_between_quantiles_beside_a_smooth_clip),
          CASE(a_table_is_fitted_again_on_all_its_rows_unless_the_user_sets_the_length),
          CASE(either_run_of_a_refit_can_be_resumed), CASE(a_step_in_a_skewed_column_is_learnt),
          CASE(a_class_of_one_percent_gets_about_that_probability),
          CASE(a_stored_threshold_decides_everywhere),
          CASE(a_named_row_is_read_as_the_training_file_was_and_allocates_nothing),
          CASE(a_named_row_must_be_whole_and_sound))
