#include "command.h"
#include "print.h"

#include <string.h>

/* Columns without names, such as pixels, are listed only if there are few. */
enum { MOST_NAMELESS = 32, MOST_NAMELESS_COEFFICIENTS = 1000, MOST_CATEGORIES = 8 };

enum { SHAPE_SIZE = 64 };

static const char *shape_text(glia_shape shape, char text[SHAPE_SIZE]) {
    text[0] = '\0';
    for (size_t i = 0; i < shape.rank; i++)
        snprintf(text + strlen(text), SHAPE_SIZE - strlen(text), "%s%zu", i ? "x" : "",
                 shape.sizes[i]);
    return text;
}

static void print_categories(glia_column column) {
    printf("%zu values: ", column.category_count);
    for (size_t k = 0; k < column.category_count && k < MOST_CATEGORIES; k++) {
        fputs(k ? ", " : "", stdout);
        print_text(stdout, column.categories[k]);
    }
    puts(column.category_count > MOST_CATEGORIES ? ", ..." : "");
}

static void print_commonest(const glia_column_summary *summary) {
    size_t shown = 0;
    printf("%zu values", summary->column.category_count);
    for (; shown < GLIA_COMMONEST && summary->commonest[shown].value; shown++) {
        char start[41];
        size_t length = strnlen(summary->commonest[shown].value, sizeof start - 1);
        while ((summary->commonest[shown].value[length] & 0xc0) == 0x80)
            length--;
        snprintf(start, sizeof start, "%.*s", (int)length, summary->commonest[shown].value);
        fputs(shown ? ", " : ": ", stdout);
        print_text(stdout, start);
        printf("%s (%zu)", summary->commonest[shown].value[length] ? "..." : "",
               summary->commonest[shown].rows);
    }
    puts(summary->column.category_count > shown && shown == GLIA_COMMONEST ? ", ..." : "");
}

static void print_data_column(glia_column_summary summary, size_t index, int width) {
    const glia_column column = summary.column;
    char room[POSITION_SIZE];
    print_padded(stdout, column_name(column, index, room), width);
    printf("  %-6s  %7zu  ",
           column.category_count ? "text"
           : column.is_date      ? "date"
                                 : "number",
           summary.missing);
    if (column.category_count > 0)
        print_commonest(&summary);
    else if (isnan(summary.mean))
        puts("none");
    else if (column.is_date)
        printf("%s to %s\n", glia_date_spell(summary.minimum).text,
               glia_date_spell(summary.maximum).text);
    else
        printf("%.10g to %.10g, mean %.7g\n", summary.minimum, summary.maximum, summary.mean);
    if (summary.problem)
        fprintf(stderr, "glia: note: %s\n", summary.problem);
}

static void print_dialect(const glia_data *data, const glia_data_info *info) {
    const char separator[] = {info->separator, '\0'};
    print_word(stdout, "format", info->format);
    if (info->separator) {
        print_word(stdout, "separator",
                   info->separator == '\t'  ? "tab"
                   : info->separator == ' ' ? "space"
                                            : separator);
        print_word(stdout, "header", glia_data_column(data, 0).column.name ? "yes" : "no");
        print_word(stdout, "decimal", info->decimal == GLIA_DECIMAL_COMMA ? "comma" : "point");
    }
    if (info->dates != GLIA_DATES_AUTO)
        print_word(stdout, "dates",
                   info->dates == GLIA_DATES_DAY_FIRST ? "day-first" : "month-first");
    if (info->has_weights)
        print_word(stdout, "weights", "yes");
}

static void print_data(const glia_data *data) {
    const glia_data_info info = glia_data_describe(data);
    const size_t inputs = info.columns - info.target_columns;
    const bool lists_inputs = inputs <= MOST_NAMELESS || glia_data_column(data, 0).column.name;
    const size_t first = lists_inputs ? 0 : inputs;
    char room[POSITION_SIZE];
    print_dialect(data, &info);
    print_data_summary(stdout, data);
    char shape[SHAPE_SIZE];
    if (info.shape.rank > 1)
        print_word(stdout, "shape", shape_text(info.shape, shape));
    int width = wider(0, "column");
    for (size_t i = first; i < info.columns; i++)
        width = wider(width, column_name(glia_data_column(data, i).column, i, room));
    if (first < info.columns)
        printf("\n%-*s  type    missing  values\n", width, "column");
    for (size_t i = first; i < info.columns; i++)
        print_data_column(glia_data_column(data, i), i, width);
}

typedef glia_column column_function(const glia_model *model, size_t index);

static void print_model_columns(const glia_model *model, const char *heading,
                                column_function *column_at, size_t count) {
    char room[POSITION_SIZE];
    if (count > MOST_NAMELESS && !column_at(model, 0).name)
        return;
    int width = wider(0, heading);
    for (size_t i = 0; i < count; i++)
        width = wider(width, column_name(column_at(model, i), i, room));
    printf("\n%-*s  holds\n", width, heading);
    for (size_t i = 0; i < count; i++) {
        const glia_column column = column_at(model, i);
        print_padded(stdout, column_name(column, i, room), width + 2);
        if (column.category_count > 0)
            print_categories(column);
        else
            puts(column.is_date ? "dates" : "numbers");
    }
}

static void print_epochs(const char *heading, const glia_epoch *epochs, size_t count,
                         bool has_validation) {
    for (size_t i = 0; i < count; i++) {
        if (i == 0)
            printf("\n%s          loss%s\n", heading, has_validation ? "  validation_loss" : "");
        printf("%5zu %13.6g", i + 1, epochs[i].loss);
        if (has_validation)
            printf(" %16.6g", epochs[i].validation_loss);
        putchar('\n');
    }
}

static void print_model(const glia_model *model, const glia_coefficients *coefficients,
                        bool with_history) {
    const glia_model_info info = glia_model_describe(model);
    print_model_summary(stdout, model);
    int width = 24;
    for (size_t i = 0; i < info.layers; i++)
        width = wider(width, glia_model_layer(model, i).text);
    printf("\n%-*s %9s %12s %11s %13s\n", width, "layer", "inputs", "outputs", "parameters",
           "flops");
    for (size_t i = 0; i < info.layers; i++) {
        const glia_layer_info layer = glia_model_layer(model, i);
        char shape[SHAPE_SIZE];
        printf("%-*s %9zu %12s %11zu %13.0f\n", width, layer.text, layer.inputs,
               shape_text(layer.shape, shape), layer.weights + layer.biases, layer.flops);
    }
    print_model_columns(model, "input", glia_model_input, info.inputs);
    if (info.task < GLIA_TASK_CLUSTERING)
        print_model_columns(model, "target", glia_model_target, info.targets);
    if (coefficients)
        print_coefficients(coefficients);
    for (size_t i = 0; i < info.setting_count; i++) {
        fputs(i ? "--" : "\noption              value\n--", stdout);
        print_padded(stdout, info.settings[i].name, 18);
        print_text(stdout, info.settings[i].value);
        putchar('\n');
    }
    if (with_history) {
        print_epochs("trial", info.trial, info.trial_epochs, true);
        print_epochs("epoch", info.history, info.epochs, info.validation_rows > 0);
    }
}

static bool show_map(invocation *call) {
    glia_map *map = glia_model_map(call->model, NULL, &call->error);
    if (!map)
        return false;
    print_grids(stdout, map);
    print_clusters(stdout, map);
    if (call->flags[FLAG_CODEBOOK])
        print_units(stdout, map);
    glia_map_free(map);
    return true;
}

static bool show_codebook(invocation *call) {
    glia_codebook *codebook = glia_model_codebook(call->model, &call->error);
    if (!codebook)
        return false;
    print_codebook(codebook);
    glia_codebook_free(codebook);
    return true;
}

/* Thousands of coefficients without names, as of pixels, are shown only on request. */
static bool show_model(invocation *call) {
    const glia_model_info info = glia_model_describe(call->model);
    const bool are_readable =
        info.parameters <= MOST_NAMELESS_COEFFICIENTS || glia_model_input(call->model, 0).name;
    const bool wanted = call->flags[FLAG_COEFFICIENTS] || (info.has_coefficients && are_readable);
    if (call->flags[FLAG_SUPPORT] && !info.support.rows)
        return fail(call, GLIA_ERROR_ARGUMENT,
                    "only an SVM from --solver smo lists its support vectors");
    glia_coefficients *coefficients =
        wanted ? glia_model_coefficients(call->model, &call->error) : NULL;
    if (wanted && !coefficients)
        return false;
    print_model(call->model, coefficients, call->flags[FLAG_HISTORY]);
    glia_coefficients_free(coefficients);
    print_machines(call->model, call->flags[FLAG_SUPPORT]);
    for (size_t i = 0; call->flags[FLAG_WEIGHTS] && i < info.layers; i++)
        if (!print_weights(call->model, i))
            return fail(call, GLIA_ERROR_MEMORY, "out of memory");
    return (!info.is_map || show_map(call)) && (!call->flags[FLAG_CODEBOOK] || show_codebook(call));
}

static bool run(invocation *call) {
    const char *path = call->operands[0];
    if (glia_file_is_model(path) || call->flags[FLAG_HISTORY] || call->flags[FLAG_COEFFICIENTS] ||
        call->flags[FLAG_WEIGHTS] || call->flags[FLAG_CODEBOOK] || call->flags[FLAG_SUPPORT])
        call->model = glia_model_import(call->context, path, NULL, &call->error);
    else
        call->data = glia_data_read(call->context, path, &call->reading, &call->error);
    if (call->data)
        print_data(call->data);
    return call->model ? show_model(call) : call->data != NULL;
}

const command info_command = {
    .name = "info",
    .usage = "DATA_OR_MODEL",
    .summary = "Show how a data file is understood, or what a model holds.",
    .examples = "  glia info penguins.csv\n"
                "  glia info penguins.glia --history\n",
    .operand_count = 1,
    .flags = WITH(FLAG_HISTORY) | WITH(FLAG_COEFFICIENTS) | WITH(FLAG_WEIGHTS) |
             WITH(FLAG_CODEBOOK) | WITH(FLAG_SUPPORT) | READING_FLAGS,
    .run = run};
