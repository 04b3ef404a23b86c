#include "data/roles.h"

#include "base/names.h"
#include "base/number.h"

static size_t find_column(const glia_data *data, glia_span item) {
    const size_t named = glia_data_find(data, item);
    uint64_t position;
    if (named == SIZE_MAX && glia_parse_count(item, &position) && position - 1 < data->columns)
        return (size_t)position - 1;
    return named;
}

bool glia_list_columns(glia_column_list *list, glia_arena *arena, const glia_data *data,
                       const char *text, const char *option, glia_error *error) {
    glia_span rest = glia_span_of(text);
    *list = (glia_column_list){glia_allocate(arena, rest.length + 1, sizeof(size_t), error), 0};
    if (!list->columns || rest.length == 0)
        return list->columns != NULL;
    /* A name may itself hold a comma. */
    const char separator = glia_data_find(data, rest) == SIZE_MAX ? ',' : '\0';
    for (glia_span item; glia_span_next(&rest, separator, &item);) {
        const size_t column = find_column(data, item);
        if (column != SIZE_MAX && glia_data_view_of(data, column).block->sparse)
            return GLIA_FAIL(error, GLIA_ERROR_DATA,
                             "--%s cannot name a column of %s, which is sparse",
                             option ? option : "text", data->name);
        if (column != SIZE_MAX)
            list->columns[list->count++] = column;
        else if (option)
            return GLIA_FAIL(error, GLIA_ERROR_DATA,
                             "--%s: %s has no column \"%.*s\"; its columns %s%s", option,
                             data->name, GLIA_QUOTE(item), glia_data_list_names(data).text,
                             glia_unicode_advice(text));
    }
    return true;
}

/* Marks the listed columns, none of which may have been listed before. */
static bool claim(bool *taken, glia_column_list list, const glia_data *data, glia_error *error) {
    for (size_t i = 0; i < list.count; i++) {
        const size_t column = list.columns[i];
        if (taken[column])
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                             "%s is listed twice among --target, --ignore and --weight-column",
                             glia_label_column(glia_data_view_of(data, column).name, column).text);
        taken[column] = true;
    }
    return true;
}

/* Under an empty cell of the header there are row numbers or stray notes, not measurements. */
static bool is_untitled(const glia_data *data, size_t column) {
    const char *name = glia_data_view_of(data, column).name;
    return name && !name[0];
}

static bool choose_default_targets(glia_column_list *targets, glia_arena *arena,
                                   const glia_data *data, const bool *taken, glia_error *error) {
    targets->columns = glia_allocate(arena, data->target_columns + 1, sizeof(size_t), error);
    if (!targets->columns)
        return false;
    if (data->target_columns == 0 && glia_data_sparse(data))
        return GLIA_FAIL(error, GLIA_ERROR_DATA, "%s has no targets", data->name);
    if (data->inputs_only)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s has no targets; wrap them with the inputs, or name one with --target",
                         data->name);
    if (data->target_columns == 0 && glia_data_view_of(data, 0).block->shape.rank > 1)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s holds images but no targets; name their file with --labels",
                         data->name);
    for (size_t i = data->columns - data->target_columns; i < data->columns; i++)
        if (!taken[i] && !is_untitled(data, i))
            targets->columns[targets->count++] = i;
    for (size_t i = data->columns; data->target_columns == 0 && !targets->count && i-- > 0;)
        if (!taken[i] && !is_untitled(data, i))
            targets->columns[targets->count++] = i;
    return targets->count > 0 ||
           GLIA_FAIL(error, GLIA_ERROR_DATA, "%s: no column is left to be the target", data->name);
}

static bool choose_inputs(glia_column_list *inputs, glia_arena *arena, const glia_data *data,
                          const bool *taken, glia_error *error) {
    *inputs = (glia_column_list){glia_allocate(arena, data->columns, sizeof(size_t), error), 0};
    if (!inputs->columns)
        return false;
    for (size_t i = 0; i < data->columns - data->target_columns; i++) {
        if (!taken[i] && is_untitled(data, i))
            glia_note(data->arena.context, "%s: column %zu has no name and is left out", data->name,
                      i + 1);
        else if (!taken[i])
            inputs->columns[inputs->count++] = i;
    }
    return inputs->count > 0 ||
           GLIA_FAIL(error, GLIA_ERROR_DATA, "%s: there is no column besides the target%s",
                     data->name,
                     data->columns > 1 ? "" : "; separate columns by commas, semicolons or tabs");
}

bool glia_choose_roles(glia_roles *roles, glia_arena *arena, const glia_data *data,
                       const glia_options *options, glia_error *error) {
    glia_column_list ignored;
    bool *taken = glia_allocate(arena, data->columns, sizeof *taken, error);
    if (!taken ||
        !glia_list_columns(&roles->targets, arena, data, options->target, "target", error) ||
        !glia_list_columns(&roles->weights, arena, data, options->weight_column, "weight-column",
                           error) ||
        !glia_list_columns(&roles->used, arena, data, options->use, "use", error) ||
        !glia_list_columns(&ignored, arena, data, options->ignore, "ignore", error) ||
        !claim(taken, ignored, data, error) || !claim(taken, roles->weights, data, error))
        return false;
    if (roles->targets.count == 0 && options->task < GLIA_TASK_RECONSTRUCTION &&
        !choose_default_targets(&roles->targets, arena, data, taken, error))
        return false;
    return claim(taken, roles->targets, data, error) &&
           choose_inputs(&roles->inputs, arena, data, taken, error);
}

bool glia_check_column(glia_data_view view, glia_error *error) {
    return !view.problem || GLIA_FAIL(error, GLIA_ERROR_DATA, "%s", view.problem);
}
