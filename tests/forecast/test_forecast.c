/* Forecasts of made-up series, whose futures are known. */
#include "support/support.h"

enum { LENGTH = 600 };

static void release(void *forecast) {
    glia_forecast_free(forecast);
}

static glia_data *series(const double *values, size_t count) {
    const glia_array array = {.values = values, .type = GLIA_TYPE_DOUBLE, .columns = 1};
    return keep_data(glia_data_from_arrays(context, &array, 1, count, &error));
}

typedef struct request {
    glia_fitter *fit;
    const glia_options *training;
    size_t horizon;
    bool direction;
} request;

static const glia_forecast *forecast(const glia_data *data, request asked) {
    glia_forecast_options how = glia_forecast_options_default();
    how.horizon = asked.horizon;
    how.direction = asked.direction;
    glia_forecast *found = glia_forecast_series(asked.fit, data, asked.training, &how, &error);
    keep(found, release);
    return found;
}

static request by(glia_fitter *function, size_t horizon) {
    return (request){.fit = function, .horizon = horizon};
}

static request ahead(size_t horizon) {
    return by(NULL, horizon);
}

static double season(size_t time, double trend) {
    return 100 + trend * (double)time + 10 * sin((double)time * M_PI / 6) + 4 * (time % 12 == 3);
}

/* The noise has a deviation of 0.577. */
static double *seasons(double trend) {
    double *values = zeroed(LENGTH, sizeof *values);
    for (size_t time = 0; time < LENGTH; time++)
        values[time] = season(time, trend) + uniform(-1, 1);
    return values;
}

TEST(a_noisy_season_is_forecast_down_to_its_noise) {
    const glia_forecast *found = forecast(series(seasons(0), LENGTH), by(glia_fit_linear, 12));
    assert_true(found->beats_naive && found->rmse < 0.8 && found->naive_rmse > 9);
    for (size_t step = 0; step < 12; step++)
        assert_near(found->values[step], season(LENGTH + step, 0), 1.2);
}

TEST(any_model_follows_a_trend_out_of_its_training_range) {
    glia_fitter *const models[] = {glia_fit_linear, glia_fit_mlp, glia_fit_svm, glia_fit_rbf};
    const glia_data *data = series(seasons(2), LENGTH);
    for (size_t i = 0; i < COUNT(models); i++) {
        request how = by(models[i], 6);
        how.training = models[i] == glia_fit_mlp ? options_of("layers=32") : NULL;
        const glia_forecast *found = forecast(data, how);
        assert_true(found->rmse < 2);
        assert_near(found->values[5], season(LENGTH + 5, 2), 3);
    }
}

TEST(a_random_walk_is_found_no_better_than_its_last_value) {
    double walk[2000] = {0};
    for (size_t time = 1; time < COUNT(walk); time++)
        walk[time] = walk[time - 1] + uniform(-1, 1);
    request how = by(glia_fit_linear, 1);
    const glia_forecast *found = forecast(series(walk, COUNT(walk)), how);
    double squares[2] = {0};
    for (size_t time = 1600; time < 2000; time++) {
        squares[0] += pow(walk[time] - walk[time - 1], 2) / 400;
        squares[1] += pow(walk[time] - found->backtest[time - 1600], 2) / 400;
    }
    assert_true(found->first_tested == 1600 && found->tested == 400 && !found->beats_naive);
    assert_near(found->naive_rmse, sqrt(squares[0]), 1e-12);
    assert_near(found->rmse, sqrt(squares[1]), 1e-12);
    assert_near(found->rmse / found->naive_rmse, 1, 0.03);
    how.direction = true;
    how.fit = glia_fit_logistic;
    assert_false(forecast(series(walk, COUNT(walk)), how)->beats_naive);
}

TEST(a_yearly_peak_does_not_hide_a_clear_win) {
    double *values = seasons(0.1);
    for (size_t time = 11; time < 84; time += 12)
        values[time] += 200;
    const glia_forecast *found = forecast(series(values, 84), by(glia_fit_linear, 12));
    assert_true(found->beats_naive && found->rmse < found->naive_rmse / 10);
}

TEST(four_years_of_months_show_a_season_but_seldom_a_false_one) {
    size_t false_wins = 0;
    const glia_forecast *found = forecast(series(seasons(0.1), 48), by(glia_fit_linear, 12));
    assert_true(found->beats_naive && found->rmse < found->naive_rmse / 2);
    for (size_t trial = 0; trial < 40; trial++) {
        double walk[48] = {0};
        for (size_t time = 1; time < COUNT(walk); time++)
            walk[time] = walk[time - 1] + uniform(-1, 1);
        false_wins += forecast(series(walk, COUNT(walk)), by(glia_fit_linear, 12))->beats_naive;
    }
    assert_true(false_wins <= 2);
}

TEST(a_curved_rule_gets_a_network) {
    enum { STEPS = 200 };
    double values[STEPS] = {0.3};
    for (size_t time = 1; time < STEPS; time++)
        values[time] = 3.9 * values[time - 1] * (1 - values[time - 1]);
    const glia_forecast *found = forecast(series(values, STEPS), ahead(1));
    assert_string_equal(found->model, "mlp");
    assert_near(found->values[0], 3.9 * values[STEPS - 1] * (1 - values[STEPS - 1]), 0.05);
}

TEST(the_direction_is_that_of_the_value_a_horizon_ahead) {
    for (size_t horizon = 3; horizon <= 9; horizon += 6) {
        request how = by(glia_fit_logistic, horizon);
        how.direction = true;
        const glia_forecast *found = forecast(series(seasons(0), LENGTH), how);
        assert_true(found->steps == 1 && found->beats_naive && found->accuracy > 0.85);
        assert_true(found->values[0] == (horizon == 3 ? 1 : -1));
    }
}

TEST(no_backtest_depends_on_a_later_value) {
    double *values = seasons(0.1);
    const glia_forecast *before = forecast(series(values, 100), ahead(2));
    for (size_t time = before->first_tested + 10; time < LENGTH; time++)
        values[time] = uniform(-1e4, 1e4);
    const glia_forecast *after = forecast(series(values, 100), ahead(2));
    assert_memory_equal(before->backtest, after->backtest, sizeof(double) * 2 * 11);
    assert_true(before->backtest[22] != after->backtest[22]);
}

TEST(rows_are_put_in_order_of_their_dates_and_gaps_are_closed) {
    const char *text = "Date;Sales\n";
    for (int day = 31; day > 0; day--)
        text = day == 2 ? text_of("%s02.01.2024;N/A\n", text)
                        : text_of("%s%02d.01.2024;%d,5\n", text, day, day == 1 ? 6 : 3 * day);
    const glia_forecast *found = forecast(csv(text), ahead(2));
    assert_true(found->count == 30 && found->has_dates && found->history[0] == 6.5);
    assert_string_equal(glia_date_spell(found->times[29]).text, "2024-01-31");
    assert_near(found->values[1], 99.5, 1e-3);
    assert_contains(notes, "closing up 1 row");
}

TEST(what_is_no_single_series_is_refused) {
    glia_forecast_options how = glia_forecast_options_default();
    assert_fails(glia_forecast_series(NULL, csv("a,b\n1,2\n3,4\n"), NULL, NULL, &error),
                 GLIA_ERROR_DATA, "--target");
    assert_fails(
        glia_forecast_series(NULL, csv("day,v\n2024-01-01,1\n2024-01-01,2\n"), NULL, NULL, &error),
        GLIA_ERROR_DATA, "rows 1 and 2 have the same time");
    assert_fails(glia_forecast_series(NULL, series(seasons(0), 10), NULL, NULL, &error),
                 GLIA_ERROR_DATA, "10 values leave 8");
    assert_fails(glia_forecast_series(NULL,
                                      csv("day,v\n2024-03-01,1\n2024-02-30,2\n2024-02-01,2\n"),
                                      NULL, NULL, &error),
                 GLIA_ERROR_DATA, "\"2024-02-30\" is not a date");
    how.horizon = 0;
    assert_fails(glia_forecast_series(NULL, series(seasons(0), 99), NULL, &how, &error),
                 GLIA_ERROR_ARGUMENT, "--horizon");
}

RUN_TESTS(CASE(a_noisy_season_is_forecast_down_to_its_noise),
          CASE(any_model_follows_a_trend_out_of_its_training_range),
          CASE(a_random_walk_is_found_no_better_than_its_last_value),
          CASE(a_yearly_peak_does_not_hide_a_clear_win),
          CASE(four_years_of_months_show_a_season_but_seldom_a_false_one),
          CASE(a_curved_rule_gets_a_network),
          CASE(the_direction_is_that_of_the_value_a_horizon_ahead),
          CASE(no_backtest_depends_on_a_later_value),
          CASE(rows_are_put_in_order_of_their_dates_and_gaps_are_closed),
          CASE(what_is_no_single_series_is_refused))
