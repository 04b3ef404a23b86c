/* Writing predictions as CSV. */
#include "model/predict.h"

#include "base/number.h"
#include "base/sink.h"
#include "base/system.h"
#include "data/dataset.h"

#include <string.h>

typedef struct csv_out {
    FILE *stream;
    bool is_terminal;
} csv_out;

/* What a spreadsheet would run. Numbers and lone signs are safe, and are common labels. */
static bool is_formula(const char *text) {
    if (!text[0] || !strchr("=+-@\t\r", text[0]) || !text[1])
        return false;
    const glia_quantity number = glia_read_quantity(glia_span_of(text), NULL);
    return number.kind != GLIA_CELL_AMOUNT &&
           !(number.kind == GLIA_CELL_NUMBER && isfinite(number.readings[0]));
}

/* One cell from a list of parts that ends with NULL. */
static void put_text(csv_out out, const char *const *parts) {
    bool quoted = false;
    for (size_t i = 0; parts[i]; i++)
        quoted |= strpbrk(parts[i], ",;\"\t\r\n") != NULL;
    if (quoted)
        putc_unlocked('"', out.stream);
    if (is_formula(parts[0]))
        putc_unlocked('\'', out.stream);
    for (size_t i = 0; parts[i]; i++) {
        for (const char *at = parts[i]; *at; at++) {
            if (*at == '"')
                putc_unlocked('"', out.stream);
            putc_unlocked(out.is_terminal && glia_is_control(at) ? '?' : *at, out.stream);
        }
    }
    if (quoted)
        putc_unlocked('"', out.stream);
}

/* With one target: "prediction" and "p_CLASS". With several: "prediction_NAME", "p_NAME_CLASS". */
static void put_heading(csv_out out, const glia_side *targets, size_t target, const char *label) {
    const glia_number_text position = glia_format_number((double)target + 1);
    const char *name = glia_side_field(targets, target)->name;
    const char *parts[6] = {label ? "p" : "prediction"};
    size_t count = 1;
    if (targets->columns > 1) {
        parts[count++] = "_";
        parts[count++] = name ? name : position.text;
    }
    if (label) {
        parts[count++] = "_";
        parts[count] = label;
    }
    if (label || target > 0)
        putc_unlocked(',', out.stream);
    put_text(out, parts);
}

/* "decision" if there is one; else "d_CLASS", "d_CLASS_vs_CLASS", or with several targets "d_NAME".
 */
static void put_decision_heading(csv_out out, const glia_prediction_set *set, size_t index) {
    const glia_decision sides = glia_model_decision(set->model, index);
    const glia_number_text position = glia_format_number((double)index + 1);
    const char *name = glia_model_target(set->model, sides.target).name;
    const char *parts[] = {"d_", sides.positive, sides.negative ? "_vs_" : NULL, sides.negative,
                           NULL};
    if (set->shown.targets > 1) {
        parts[1] = name ? name : position.text;
        parts[2] = NULL;
    }
    putc_unlocked(',', out.stream);
    put_text(out, set->shown.decision_count > 1 ? parts : (const char *[]){"decision", NULL});
}

static void put_header(csv_out out, const glia_prediction_set *set) {
    const glia_side *targets = &set->schema->targets;
    if (set->shown.errors)
        fputs("reconstruction_error,", out.stream);
    for (size_t i = 0; i < targets->columns; i++)
        put_heading(out, targets, i, NULL);
    if (set->shown.places)
        fputs(set->has_clusters ? ",unit,x,y,distance,cluster" : ",unit,x,y,distance", out.stream);
    for (size_t i = 0; set->shown.probabilities && i < targets->columns; i++) {
        const glia_column target = glia_side_column(targets, i);
        for (size_t k = 0; k < target.category_count; k++)
            put_heading(out, targets, i, target.categories[k]);
    }
    for (size_t m = 0; m < set->shown.decision_count; m++)
        put_decision_heading(out, set, m);
    putc_unlocked('\n', out.stream);
}

static void put_number(csv_out out, double value, int digits) {
    const glia_number_text number = glia_format_digits(value, digits);
    for (const char *at = number.text; *at; at++)
        putc_unlocked(*at, out.stream);
}

/* A float's seven digits, and more where a target such as 1e9 +- 1 needs them. */
static int digits_of(const glia_side *targets, size_t column) {
    const double scale = targets->scaling.scale[column];
    double excess = fabs(targets->scaling.centre[column]) * scale;
    int digits = scale == 0 ? 15 : 7;
    for (; excess >= 10 && digits < 17; digits++)
        excess /= 10;
    return digits;
}

static void put_place(csv_out out, glia_place place, bool has_clusters) {
    const double cells[] = {(double)place.unit, (double)place.x, (double)place.y, place.distance,
                            (double)place.cluster};
    for (size_t i = 0; i < GLIA_COUNT(cells) - !has_clusters; i++) {
        putc_unlocked(',', out.stream);
        put_number(out, cells[i], 7);
    }
}

static void put_row(csv_out out, const glia_prediction_set *set, size_t row) {
    const glia_predictions *shown = &set->shown;
    if (shown->errors && !isnan(shown->errors[row]))
        put_number(out, shown->errors[row], 6);
    for (size_t i = 0; i < shown->targets; i++) {
        const size_t at = row * shown->targets + i;
        if (i > 0 || shown->errors)
            putc_unlocked(',', out.stream);
        if (shown->labels && shown->labels[at])
            put_text(out, (const char *const[]){shown->labels[at], NULL});
        else
            put_number(out, shown->values[at], digits_of(&set->schema->targets, i));
    }
    if (shown->places)
        put_place(out, shown->places[row], set->has_clusters);
    for (size_t k = 0; shown->probabilities && k < shown->classes; k++) {
        putc_unlocked(',', out.stream);
        put_number(out, (double)shown->probabilities[row * shown->classes + k], 6);
    }
    for (size_t m = 0; m < shown->decision_count; m++) {
        putc_unlocked(',', out.stream);
        put_number(out, (double)shown->decisions[row * shown->decision_count + m], 7);
    }
    putc_unlocked('\n', out.stream);
}

typedef struct table {
    const glia_prediction_set *set;
    const glia_data *data; /* Or NULL. */
} table;

static void put_kept(csv_out out, const char *text) {
    put_text(out, (const char *const[]){text, NULL});
    putc_unlocked(',', out.stream);
}

static void put_table(FILE *stream, const void *subject) {
    const table *all = subject;
    const glia_kept kept = all->data ? all->data->kept : (glia_kept){0};
    const char *text = kept.texts.bytes;
    const csv_out out = {stream, isatty(fileno(stream))};
    flockfile(stream);
    for (size_t k = 0; k < kept.count; k++) {
        const char *name = glia_data_view_of(all->data, kept.columns[k]).name;
        const glia_number_text position = glia_format_number((double)kept.columns[k] + 1);
        put_kept(out, name ? name : position.text);
    }
    put_header(out, all->set);
    for (size_t row = 0; row < all->set->shown.rows && !ferror(stream); row++) {
        for (size_t k = 0; k < kept.count; k++, text += strlen(text) + 1)
            put_kept(out, text);
        put_row(out, all->set, row);
    }
    funlockfile(stream);
}

bool glia_predictions_save(const glia_predictions *predictions, const glia_data *data,
                           const char *path, glia_error *error) {
    if (!GLIA_GIVEN(predictions, error) || !GLIA_GIVEN(path, error))
        return false;
    if (data && data->rows != predictions->rows)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "%s has %zu rows, but there are %zu predictions", data->name, data->rows,
                         predictions->rows);
    return glia_write_file(path, put_table, &(table){glia_prediction_set_of(predictions), data},
                           error);
}
