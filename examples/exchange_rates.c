/* Can tomorrow's exchange rate be told from the past? Give it a CSV file and a column, or nothing
 * for a rate that is made up here as a random walk. The backtest should then say no. */
#include <glia.h>

#include <stdio.h>

enum { DAYS = 2000, HORIZON = 5 };

static glia_data *make_rates(glia_error *error) {
    static double rates[DAYS] = {1.1};
    uint64_t state = 1;
    for (size_t day = 1; day < DAYS; day++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        rates[day] = rates[day - 1] * (1 + 0.02 * ((double)(state >> 11) * 0x1p-53 - 0.5));
    }
    const glia_array column = {.values = rates, .type = GLIA_TYPE_DOUBLE, .columns = 1};
    return glia_data_from_arrays(NULL, &column, 1, DAYS, error);
}

int main(int argc, char **argv) {
    glia_forecast_options how = glia_forecast_options_default();
    how.target = argc > 2 ? argv[2] : NULL;
    how.horizon = HORIZON;

    glia_error error;
    glia_data *data = argc > 1 ? glia_data_read(NULL, argv[1], NULL, &error) : make_rates(&error);
    glia_forecast *found = data ? glia_forecast_series(NULL, data, NULL, &how, &error) : NULL;
    glia_data_free(data);
    if (!found) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("Today: %.4f\n", found->history[found->count - 1]);
    for (size_t step = 0; step < found->steps; step++)
        printf("Day %zu: %.4f\n", step + 1, found->values[step]);
    printf("The backtest's error is %.5f, and %.5f for \"no change\": the model is %s.\n",
           found->rmse, found->naive_rmse, found->beats_naive ? "better" : "no better");
    const bool is_sound = argc > 1 || !found->beats_naive;
    glia_forecast_free(found);
    return is_sound ? 0 : 1;
}
