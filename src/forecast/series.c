#include "forecast/series.h"

#include "base/number.h"
#include "data/roles.h"
#include "data/subset.h"

#include <stdlib.h>

static bool can_be_series(const glia_data *data, size_t column, glia_column_list times) {
    const glia_data_view view = glia_data_view_of(data, column);
    return !view.words && !view.is_date && !view.block->sparse && (!view.name || view.name[0]) &&
           !(times.count && times.columns[0] == column);
}

static bool choose_column(size_t *column, glia_arena *arena, const glia_data *data,
                          const char *target, const char *time, glia_error *error) {
    glia_column_list named;
    glia_column_list times;
    if (!glia_list_columns(&named, arena, data, target, "target", error) ||
        !glia_list_columns(&times, arena, data, time, "time", error))
        return false;
    size_t found = 0;
    for (size_t i = 0; i < (target ? named.count : data->columns); i++) {
        const size_t own = target ? named.columns[i] : i;
        if (can_be_series(data, own, times)) {
            *column = own;
            found++;
        }
    }
    if (found != 1 || named.count > 1)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s: name one column of numbers to forecast with --target; its columns %s",
                         data->name, glia_data_list_names(data).text);
    return glia_check_column(glia_data_view_of(data, *column), error);
}

static bool note_uneven_steps(const glia_forecast *forecast, glia_arena *arena,
                              const glia_data *data, glia_error *error) {
    const size_t count = forecast->count - (forecast->count > 0);
    double *steps = glia_allocate(arena, count + 1, sizeof *steps, error);
    size_t gaps = 0;
    if (!steps)
        return false;
    for (size_t i = 0; i < count; i++)
        steps[i] = forecast->times[i + 1] - forecast->times[i];
    qsort(steps, count, sizeof *steps, glia_compare_doubles);
    for (size_t i = 0; i < count; i++)
        gaps += steps[i] > 1.6 * steps[count / 2];
    if (gaps > 0)
        glia_note(arena->context, "%s: the times have %zu gap%s, but each row counts as one step",
                  data->name, gaps, glia_plural(gaps));
    return true;
}

static bool take_times(glia_forecast *forecast, glia_arena *arena, const glia_data *data,
                       size_t column, const uint32_t *rows, glia_error *error) {
    const glia_data_view view = glia_data_view_of(data, column);
    double *times = glia_allocate(arena, forecast->count, sizeof *times, error);
    for (size_t i = 0; times && i < forecast->count; i++) {
        times[i] = glia_cell(&view.cells, rows[i], 0);
        if (i > 0 && times[i] == times[i - 1])
            return GLIA_FAIL(error, GLIA_ERROR_DATA,
                             "%s: rows %zu and %zu have the same time in %s; keep one series, or "
                             "name another column with --time",
                             data->name, (size_t)rows[i - 1] + 1, (size_t)rows[i] + 1,
                             glia_label_column(view.name, column).text);
    }
    forecast->times = times;
    forecast->has_dates = view.is_date;
    return times && note_uneven_steps(forecast, arena, data, error);
}

bool glia_take_series(glia_forecast *forecast, glia_arena *arena, const glia_data *data,
                      const char *target, const char *time, glia_error *error) {
    uint32_t *rows = glia_allocate(arena, data->rows, sizeof *rows, error);
    double *values = glia_allocate(arena, data->rows, sizeof *values, error);
    size_t time_column;
    if (!rows || !values || !choose_column(&forecast->column, arena, data, target, time, error))
        return false;
    const glia_data_view view = glia_data_view_of(data, forecast->column);
    for (size_t row = 0; row < data->rows; row++)
        if (!isnan(glia_cell(&view.cells, row, 0)))
            rows[forecast->count++] = (uint32_t)row;
    if (forecast->count < data->rows)
        glia_note(arena->context, "%s: closing up %zu row%s without a value", data->name,
                  data->rows - forecast->count, glia_plural(data->rows - forecast->count));
    if (!glia_sort_by_time(rows, forecast->count, data, time, &time_column, arena, error))
        return false;
    for (size_t i = 0; i < forecast->count; i++)
        values[i] = glia_cell(&view.cells, rows[i], 0);
    forecast->history = values;
    if (time_column != SIZE_MAX)
        return take_times(forecast, arena, data, time_column, rows, error);
    if (data->columns > 1)
        glia_note(arena->context,
                  "%s has no column of dates, so its first row is taken as the oldest; if it is "
                  "not, write dates such as 2024-01-31, or name a column of numbers with --time",
                  data->name);
    return true;
}
