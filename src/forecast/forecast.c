/* The end of a series is kept for the backtest. The window and the model are chosen on the end of
 * what is left, and the forecast itself comes from a last fit on everything. */
#include "base/number.h"
#include "base/quiet.h"
#include "forecast/backtest.h"
#include "forecast/series.h"
#include "train/options.h"

enum { FEWEST_VALUES = 16, LONGEST = 10000, MOST_CHOOSING_VALUES = 20000 };

typedef struct forecast_set {
    glia_arena arena;
    glia_forecast shown;
} forecast_set;

/* A candidate must gain clearly on the simpler ones before it, or luck would choose. Values are
 * judged one step ahead. */
static bool offer(glia_windows *best, double *least, glia_windows candidate, glia_backtest *test,
                  double gain, glia_error *error) {
    glia_windows judged = candidate;
    judged.horizon = candidate.of_direction ? candidate.horizon : 1;
    if (!glia_backtest_run(test, &judged, error))
        return false;
    if (test->loss < *least * (1 - gain) || isnan(*least)) {
        *best = candidate;
        *least = test->loss;
    }
    return true;
}

/* Each length holds one or two usual seasons, and a value more. A linear model finds it. One that
 * leaves few rows to learn from must halve the error. */
static bool choose(glia_windows *windows, const glia_backtest *outer, glia_error *error) {
    static const size_t lengths[] = {2, 3, 5, 8, 13, 14, 26, 54, 106, 170, 367};
    const glia_options plain = glia_options_default();
    const size_t known = glia_min(outer->first, MOST_CHOOSING_VALUES + 8 * windows->horizon);
    glia_backtest test = {
        .context = outer->context,
        .values = outer->values + outer->first - known,
        .first = known - glia_max(known / 4, windows->of_direction ? windows->horizon : 1),
        .end = known,
        .predicted = outer->predicted};
    const glia_windows asked = *windows;
    glia_windows trial = {asked.of_direction ? glia_fit_logistic : glia_fit_linear,
                          &plain,
                          asked.length,
                          false,
                          asked.of_direction,
                          asked.horizon};
    double least = NAN;
    for (size_t i = 0; asked.length == GLIA_AUTO && i < GLIA_COUNT(lengths) &&
                       (i == 0 || 2 * lengths[i] <= test.first);
         i++) {
        trial.length = lengths[i];
        if (!offer(windows, &least, trial, &test, 4 * lengths[i] <= test.first ? 0.03 : 0.5, error))
            return false;
    }
    if (windows->length + 2 * asked.horizon > test.first) {
        windows->fit = asked.fit ? asked.fit : trial.fit;
        windows->options = asked.options;
        return true;
    }
    glia_fitter *const fits[] = {asked.fit ? asked.fit : trial.fit,
                                 asked.fit ? NULL : glia_fit_mlp};
    trial = *windows;
    trial.options = asked.options;
    least = NAN;
    for (size_t i = 0; i < 2 * GLIA_COUNT(fits) && fits[i / 2]; i++) {
        trial.fit = fits[i / 2];
        trial.has_level = i % 2;
        if (!offer(windows, &least, trial, &test, 0.1, error))
            return false;
    }
    return true;
}

static bool plan(glia_backtest *test, const glia_windows *windows, const glia_data *data,
                 double share, glia_error *error) {
    if (windows->horizon - 1 >= LONGEST)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--horizon must be from 1 to %d, not %zu",
                         LONGEST, windows->horizon);
    if (windows->length != GLIA_AUTO && windows->length - 2 > LONGEST - 2)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--window must be from 2 to %d, not %zu",
                         LONGEST, windows->length);
    if (!(share > 0 && share < 1))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--holdout must be between 0 and 1, not %s",
                         glia_format_number(share).text);
    const size_t held = glia_max(windows->horizon, (size_t)(share * (double)test->end));
    const size_t needed =
        glia_max(FEWEST_VALUES, (windows->length == GLIA_AUTO ? 2 : windows->length) +
                                    (windows->of_direction ? 3 * windows->horizon : 1) + 8);
    test->first = test->end - glia_min(held, test->end);
    return test->first >= needed ||
           GLIA_FAIL(error, GLIA_ERROR_DATA,
                     "%s: %zu values leave %zu before the backtest, but %zu are needed; give more, "
                     "or a smaller --window, --horizon or --holdout",
                     data->name, test->end, test->first, needed);
}

/* Diebold and Mariano's (1995) test at two standard errors, and more for few origins. Origins less
 * than a horizon apart share their errors. A yearly peak gives the gains such a variance that this
 * test is blind, so their sign test also counts, where the error is at most half the naive one. */
static bool wins_clearly(const glia_backtest *test, const glia_windows *windows) {
    const double independent =
        (double)glia_backtest_origins(test, windows) / (double)windows->horizon;
    const double errors = 2 + 3 / independent;
    return independent >= 4 && (test->naive_loss - test->loss >
                                    errors * sqrt(test->gain_variance / (independent - 1)) ||
                                (test->lead / (double)windows->horizon > 1.5 * sqrt(independent) &&
                                 4 * test->loss < test->naive_loss));
}

/* A long horizon leaves too few independent origins, so a clear win one step ahead will do, if the
 * model is also ahead at the full horizon. */
static bool judge(glia_backtest *test, const glia_windows *windows, bool *beats_naive,
                  glia_error *error) {
    glia_windows one_step = *windows;
    one_step.horizon = 1;
    const bool looks_far = windows->horizon > 1 && !windows->of_direction;
    if (looks_far && !glia_backtest_run(test, &one_step, error))
        return false;
    const bool wins_nearby = looks_far && wins_clearly(test, &one_step);
    if (!glia_backtest_run(test, windows, error))
        return false;
    *beats_naive = wins_clearly(test, windows) || (wins_nearby && test->loss < test->naive_loss);
    return true;
}

static void report(glia_forecast *shown, const glia_backtest *test, const glia_windows *windows) {
    const bool of_values = !windows->of_direction;
    shown->window = windows->length;
    shown->horizon = windows->horizon;
    shown->first_tested = test->first;
    shown->tested = glia_backtest_origins(test, windows);
    shown->backtest = test->predicted;
    shown->rmse = of_values ? sqrt(test->loss) : (double)NAN;
    shown->naive_rmse = of_values ? sqrt(test->naive_loss) : (double)NAN;
    shown->mae = of_values ? test->mae : (double)NAN;
    shown->naive_mae = of_values ? test->naive_mae : (double)NAN;
    shown->accuracy = of_values ? (double)NAN : 1 - test->loss;
    shown->naive_accuracy = of_values ? (double)NAN : 1 - test->naive_loss;
}

static bool run(forecast_set *set, glia_context *quiet, glia_windows *windows,
                const glia_data *data, const glia_forecast_options *how, glia_error *error) {
    glia_forecast *shown = &set->shown;
    if (!glia_take_series(shown, &set->arena, data, how->target, how->time, error))
        return false;
    glia_backtest test = {.context = quiet, .values = shown->history, .end = shown->count};
    if (!plan(&test, windows, data, isnan(how->holdout) ? 0.2 : how->holdout, error))
        return false;
    shown->steps = windows->of_direction ? 1 : windows->horizon;
    test.predicted = glia_allocate(
        &set->arena,
        glia_max(shown->count, glia_times(glia_backtest_origins(&test, windows), shown->steps)),
        sizeof(double), error);
    double *values = glia_allocate(&set->arena, shown->steps, sizeof *values, error);
    if (!test.predicted || !values || !choose(windows, &test, error) ||
        !judge(&test, windows, &shown->beats_naive, error))
        return false;
    report(shown, &test, windows);
    glia_model *model = glia_windows_fit(windows, quiet, shown->history, shown->count, error);
    const bool ok = model && glia_windows_predict(windows, model, quiet,
                                                  shown->history + shown->count, 1, values, error);
    if (ok) {
        const char *kind = glia_model_describe(model).kind;
        shown->model = glia_copy_text(&set->arena, kind, glia_span_of(kind).length, error);
    }
    shown->values = values;
    glia_model_free(model);
    return ok && shown->model;
}

glia_forecast_options glia_forecast_options_default(void) {
    return (glia_forecast_options){
        .initialized = GLIA_INITIALIZED, .window = GLIA_AUTO, .horizon = 1, .holdout = NAN};
}

static bool check_options(const glia_options *options, const glia_forecast_options *how,
                          glia_error *error) {
    return glia_check_initialized(options->initialized, "glia_options_default", error) &&
           glia_check_initialized(how->initialized, "glia_forecast_options_default", error) &&
           (!(glia_options_has(options, GLIA_OPTIONS_FILES | GLIA_OPTIONS_WEIGHTS) ||
              options->target || options->ignore || options->task || options->row_weights ||
              options->validation_data) ||
            GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                      "the options for columns, tasks, weights, validation data and checkpoints do "
                      "not apply to a forecast"));
}

glia_forecast *glia_forecast_series(glia_fitter *fit, const glia_data *data,
                                    const glia_options *options, const glia_forecast_options *how,
                                    glia_error *error) {
    const glia_options usual = glia_options_default();
    const glia_forecast_options own = how ? *how : glia_forecast_options_default();
    glia_windows windows = {
        fit, options ? options : &usual, own.window, false, own.direction, own.horizon};
    if (!GLIA_GIVEN(data, error) || !check_options(windows.options, &own, error))
        return NULL;
    if (!windows.fit && glia_options_has(windows.options, ~(unsigned)GLIA_OPTIONS_ALWAYS))
        windows.fit = glia_fit_mlp;
    forecast_set *set = glia_new_object(data->arena.context, sizeof *set, error);
    if (!set)
        return NULL;
    glia_quiet quiet;
    const bool ok = glia_quiet_start(&quiet, &set->arena, error) &&
                    run(set, &quiet.whole, &windows, data, &own, error);
    glia_quiet_stop(&quiet);
    if (ok)
        return &set->shown;
    glia_arena_free(&set->arena);
    return NULL;
}

void glia_forecast_free(glia_forecast *forecast) {
    glia_free_shown(forecast, offsetof(forecast_set, shown));
}
