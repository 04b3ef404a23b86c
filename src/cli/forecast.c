#include "command.h"
#include "print.h"

static void print_forecast(const glia_data *data, const glia_forecast *found, bool of_direction) {
    char room[POSITION_SIZE];
    print_word(stdout, "series",
               column_name(glia_data_column(data, found->column).column, found->column, room));
    print_count(stdout, "values", found->count);
    if (found->has_dates)
        print_word(stdout, "last_date", glia_date_spell(found->times[found->count - 1]).text);
    printf("last_value: %.10g\n", found->history[found->count - 1]);
    print_word(stdout, "model", found->model);
    print_count(stdout, "window", found->window);
    print_count(stdout, "backtests", found->tested);
    print_real(stdout, "rmse", found->rmse);
    print_real(stdout, "naive_rmse", found->naive_rmse);
    print_real(stdout, "mae", found->mae);
    print_real(stdout, "naive_mae", found->naive_mae);
    print_real(stdout, "accuracy", found->accuracy);
    print_real(stdout, "naive_accuracy", found->naive_accuracy);
    printf("verdict: %s than %s\n", found->beats_naive ? "better" : "no better",
           of_direction ? "always guessing the usual direction" : "repeating the last value");
    if (of_direction) {
        print_word(stdout, "direction", found->values[0] > 0 ? "up" : "down");
        return;
    }
    puts("\nstep  forecast");
    for (size_t step = 0; step < found->steps; step++)
        printf("%4zu  %.8g\n", step + 1, found->values[step]);
}

static bool run(invocation *call) {
    const char *plot = call->flags[FLAG_PLOT];
    const char *const inputs[] = {call->operands[0]};
    glia_forecast_options how = glia_forecast_options_default();
    if (plot && is_standard_output(plot))
        return fail(call, GLIA_ERROR_ARGUMENT,
                    "--plot needs a file, as the results go to standard output");
    if (plot && !check_destination(call, plot, inputs, 1))
        return false;
    glia_fitter *fit = call->flags[FLAG_MODEL] ? choose_model(call) : NULL;
    if ((call->flags[FLAG_MODEL] && !fit) || !take_count(call, FLAG_WINDOW, &how.window) ||
        !take_count(call, FLAG_HORIZON, &how.horizon) ||
        !take_real(call, FLAG_HOLDOUT, &how.holdout))
        return false;
    how.target = call->training.target;
    call->training.target = NULL;

    how.time = call->flags[FLAG_TIME];
    how.direction = call->flags[FLAG_DIRECTION] != NULL;
    call->data = glia_data_read(call->context, call->operands[0], &call->reading, &call->error);
    glia_forecast *found =
        call->data ? glia_forecast_series(fit, call->data, &call->training, &how, &call->error)
                   : NULL;
    if (!found)
        return false;
    print_forecast(call->data, found, how.direction);
    const bool ok =
        !plot ||
        glia_plot_forecast(found, plot, glia_data_column(call->data, found->column).column.name,
                           &call->error);
    glia_forecast_free(found);
    return ok;
}

const command forecast_command = {
    .name = "forecast",
    .usage = "DATA [options]",
    .summary = "Predict the next values of a series, and test that against repeating the last "
               "one.\nWithout --model it chooses between a linear model and an MLP.",
    .examples = "  glia forecast sales.csv --horizon 12 --plot sales.svg\n"
                "  glia forecast rates.csv --target USD --direction\n"
                "  glia forecast load.csv --target megawatts --model svm --window 48\n",
    .operand_count = 1,
    .flags = WITH(FLAG_MODEL) | WITH(FLAG_HOLDOUT) | WITH(FLAG_TIME) | WITH(FLAG_WINDOW) |
             WITH(FLAG_HORIZON) | WITH(FLAG_DIRECTION) | WITH(FLAG_PLOT) | WITH(FLAG_THREADS) |
             READING_FLAGS,
    .trains = true,
    .run = run};
