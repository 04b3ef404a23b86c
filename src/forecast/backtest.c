#include "forecast/backtest.h"

size_t glia_backtest_origins(const glia_backtest *test, const glia_windows *windows) {
    return test->end - test->first + 1 - windows->horizon;
}

static double usual_direction(const glia_backtest *test, size_t horizon) {
    double balance = 0;
    for (size_t i = horizon; i < test->first; i++)
        balance += test->values[i] > test->values[i - horizon] ? 1 : -1;
    return balance > 0 ? 1 : -1;
}

static void score(glia_backtest *test, const glia_windows *windows) {
    const size_t steps = windows->of_direction ? 1 : windows->horizon;
    const double count = (double)glia_backtest_origins(test, windows);
    const double usual = usual_direction(test, windows->horizon);
    double squared_gains = 0;
    test->loss = test->naive_loss = test->mae = test->naive_mae = test->lead = 0;
    for (size_t origin = 0; origin < glia_backtest_origins(test, windows); origin++) {
        const double *last = test->values + test->first + origin - 1;
        const double direction = last[windows->horizon] > *last ? 1 : -1;
        double gain = 0;
        for (size_t step = 0; step < steps; step++) {
            const double guess = test->predicted[origin * steps + step];
            const double miss =
                windows->of_direction ? guess != direction : fabs(guess - last[step + 1]);
            const double naive =
                windows->of_direction ? usual != direction : fabs(*last - last[step + 1]);
            test->loss += miss * miss / count / (double)steps;
            test->naive_loss += naive * naive / count / (double)steps;
            test->mae += miss / count / (double)steps;
            test->naive_mae += naive / count / (double)steps;
            gain += (naive * naive - miss * miss) / (double)steps;
        }
        squared_gains += gain * gain / count;
        test->lead += (gain > 0) - (gain < 0);
    }
    test->gain_variance = fmax(0, squared_gains - pow(test->naive_loss - test->loss, 2));
}

bool glia_backtest_run(glia_backtest *test, const glia_windows *windows, glia_error *error) {
    glia_model *model = glia_windows_fit(windows, test->context, test->values, test->first, error);
    const bool ok =
        model && glia_windows_predict(windows, model, test->context, test->values + test->first,
                                      glia_backtest_origins(test, windows), test->predicted, error);
    glia_model_free(model);
    if (ok)
        score(test, windows);
    return ok;
}
