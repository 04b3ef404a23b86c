/* Charts of lines that need no model: the user's own, and a forecast. */
#include "base/sink.h"
#include "plot/canvas.h"

static bool finish(glia_writer *out, const char *path) {
    const bool ok = !out->failed &&
                    glia_write_bytes(path, (glia_span){out->out.bytes, out->out.size}, out->error);
    glia_arena_free(out->out.arena);
    return ok;
}

bool glia_plot_lines(const glia_chart *chart, const char *path, glia_error *error) {
    if (!GLIA_GIVEN(chart, error) || !GLIA_GIVEN(chart->y, error) || !GLIA_GIVEN(path, error))
        return false;
    glia_arena scratch = {0};
    glia_writer out = {.out.arena = &scratch, .error = error};
    glia_frame frame = {.out = &out,
                        .x = glia_ruler_of(chart->x_title ? chart->x_title : ""),
                        .y = glia_ruler_of(chart->y_title ? chart->y_title : "")};
    for (size_t k = 0; k < chart->lines; k++) {
        glia_cover_path(&frame, (glia_path){chart->x, chart->y + k, chart->rows, chart->lines, 0});
        if (chart->names && chart->names[k])
            glia_add_key(&frame.legend, GLIA_MARK_LINE, k, chart->names[k], NULL);
    }
    glia_pad(&frame.x, 0);
    glia_pad(&frame.y, 0.04);
    glia_begin_frame(&frame, chart->title ? chart->title : "");
    for (size_t k = 0; k < chart->lines; k++)
        glia_put_path(&frame, (glia_path){chart->x, chart->y + k, chart->rows, chart->lines, 0}, k);
    glia_end_picture(&out);
    return finish(&out, path);
}

enum { HISTORY = 0, BACKTEST = 1, FORECAST = 2, PANEL_WIDTH = 800, PANEL_HEIGHT = 440 };

/* The median of the last steps, which a gap in the history does not move. */
static double pace_of(const double *times, size_t count) {
    const size_t steps = glia_min(count - 1, 31);
    const double *last = times + count - 1 - steps;
    double median = INFINITY;
    for (size_t i = 0; i < steps; i++) {
        size_t no_longer = 0;
        for (size_t j = 0; j < steps; j++)
            no_longer += last[j + 1] - last[j] <= last[i + 1] - last[i];
        median = 2 * no_longer > steps ? fmin(median, last[i + 1] - last[i]) : median;
    }
    return median;
}

/* The history's times, and then those of the forecast. */
static double *list_times(const glia_forecast *forecast, glia_arena *scratch, glia_error *error) {
    const size_t count = forecast->count;
    const double *known = forecast->times;
    const double pace = known ? pace_of(known, count) : 1;
    double *times = glia_allocate(scratch, count + forecast->horizon, sizeof *times, error);
    for (size_t i = 0; times && i < count + forecast->horizon; i++)
        times[i] = !known ? (double)i + 1 : i < count ? known[i] : times[i - 1] + pace;
    return times;
}

/* Marks each value from which the direction was guessed, by whether the guess came true. */
static void put_guesses(const glia_frame *frame, const glia_forecast *forecast, const double *times,
                        size_t first) {
    for (size_t i = 0; forecast->count - first <= 400 && i < forecast->tested; i++) {
        const size_t now = forecast->first_tested + i - 1;
        const bool rose = forecast->history[now + forecast->horizon] > forecast->history[now];
        if (now >= first)
            glia_put_mark(frame->out, GLIA_MARK_POINT,
                          rose == (forecast->backtest[i] > 0) ? FORECAST : BACKTEST,
                          glia_place_on(&frame->x, times[now]),
                          glia_place_on(&frame->y, forecast->history[now]));
    }
}

/* The backtest is drawn at the full horizon, where it is as hard as the forecast. */
static void put_panel(glia_writer *out, const glia_forecast *forecast, const double *times,
                      size_t first, const char *name, const char *title) {
    const bool of_values = isnan(forecast->accuracy);
    const size_t count = forecast->count;
    const size_t tested_from = forecast->first_tested + forecast->steps - 1;
    const size_t skipped = glia_max(first, tested_from) - tested_from;
    const glia_path paths[] = {{times + first, forecast->history + first, count - first, 1, 0},
                               {times + tested_from + skipped,
                                forecast->backtest + (skipped + 1) * forecast->steps - 1,
                                forecast->tested - skipped, forecast->steps, 0},
                               {times + count, forecast->values, forecast->steps, 1, 0}};
    char backtest[48];
    glia_format(backtest, sizeof backtest, "backtest, %zu ahead", forecast->horizon);
    glia_frame frame = {.out = out,
                        .x = glia_ruler_of(forecast->has_dates ? "date"
                                           : forecast->times   ? "time"
                                                               : "step"),
                        .y = glia_ruler_of(name)};
    frame.x.kind = forecast->has_dates ? GLIA_DATES : GLIA_LINEAR;
    const char *const keys[2][3] = {{"history", "guessed wrong", "guessed right"},
                                    {"history", backtest, "forecast"}};
    for (size_t k = 0; k < 3 && (k == HISTORY || of_values || count - first <= 400); k++)
        glia_add_key(&frame.legend, of_values || k == HISTORY ? GLIA_MARK_LINE : GLIA_MARK_POINT, k,
                     keys[of_values][k], NULL);
    for (size_t k = 0; k < (of_values ? 3 : 1); k++)
        glia_cover_path(&frame, paths[k]);
    glia_pad(&frame.x, 0.02);
    glia_pad(&frame.y, 0.05);
    glia_begin_frame(&frame, title);
    for (size_t k = 0; k < (of_values ? 3 : 1); k++)
        glia_put_path(&frame, paths[k], k);
    for (size_t step = 0;
         of_values && count - first + forecast->steps <= 120 && step < forecast->steps; step++)
        glia_put_mark(out, GLIA_MARK_POINT, FORECAST, glia_place_on(&frame.x, times[count + step]),
                      glia_place_on(&frame.y, forecast->values[step]));
    if (!of_values)
        put_guesses(&frame, forecast, times, first);
    glia_end_picture(out);
}

bool glia_plot_forecast(const glia_forecast *forecast, const char *path, const char *name,
                        glia_error *error) {
    if (!GLIA_GIVEN(forecast, error) || !GLIA_GIVEN(path, error))
        return false;
    glia_arena scratch = {0};
    glia_writer out = {.out.arena = &scratch, .error = error};
    const double *times = list_times(forecast, &scratch, error);
    const size_t recent = glia_max(60, 5 * forecast->horizon);
    const bool has_close_up = forecast->count > 2 * recent ||
                              (forecast->count > recent && forecast->count + forecast->steps > 120);
    const char *answer = !isnan(forecast->rmse) ? "" : forecast->values[0] > 0 ? ": up" : ": down";
    char title[100];
    glia_format(title, sizeof title, "Forecast%s (%s than the naive one)", answer,
                forecast->beats_naive ? "better" : "no better");
    if (!times)
        return false;
    glia_put_format(&out,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\">\n<rect "
                    "width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                    PANEL_WIDTH + 40, PANEL_HEIGHT * (1 + has_close_up));
    put_panel(&out, forecast, times, 0, name ? name : "value", title);
    if (has_close_up) {
        glia_put_format(&out, "<g transform=\"translate(0 %d)\">\n", PANEL_HEIGHT);
        put_panel(&out, forecast, times, forecast->count - recent, name ? name : "value",
                  "The end, close up");
        glia_put_format(&out, "</g>\n");
    }
    glia_end_picture(&out);
    return finish(&out, path);
}
