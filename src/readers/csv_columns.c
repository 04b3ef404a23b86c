#include "readers/csv_columns.h"

#include "base/number.h"
#include "data/match.h"
#include "data/missing.h"
#include "data/roles.h"

#include <string.h>

static void keep_first(glia_witness *witness, glia_witness cell) {
    if (witness->line == 0)
        *witness = cell;
}

static void count_unit(glia_csv_column *column, size_t unit, glia_witness cell) {
    column->unit = column->unit ? column->unit : unit;
    column->united++;
    if (unit != column->unit)
        keep_first(&column->other_unit, cell);
}

void glia_csv_count(glia_csv_column *column, const glia_quantity *found, glia_witness cell) {
    glia_evidence *evidence = found->kind == GLIA_CELL_DATE ? &column->order : &column->marks;
    const double *readings = found->readings;
    column->counts[found->kind]++;
    keep_first(&column->firsts[found->kind], cell);
    if (found->kind != GLIA_CELL_NUMBER && found->kind != GLIA_CELL_MISSING)
        column->top_repeats += glia_span_equals(cell.text, column->top);
    if (found->kind == GLIA_CELL_WORD || found->kind == GLIA_CELL_MISSING)
        return;
    if (found->unit)
        count_unit(column, found->unit, cell);
    if (isinf(readings[0]))
        keep_first(&column->infinity, cell);
    else if (isnan(readings[0]) || isnan(readings[1]))
        keep_first(&evidence->only[isnan(readings[0]) != 0], cell);
    else if (readings[0] != readings[1])
        keep_first(&evidence->doubt, cell);
    else
        column->has_short_whole |= fabs(readings[0]) < 1000;
}

/* None of these is ever taken back. */
static size_t findings(const glia_csv_column *column) {
    const glia_witness cells[] = {column->marks.only[0], column->marks.only[1], column->marks.doubt,
                                  column->order.only[0], column->order.only[1], column->order.doubt,
                                  column->infinity,      column->other_unit};
    size_t count = (size_t)column->has_short_whole + (column->unit != 0);
    for (size_t i = 0; i < GLIA_COUNT(cells); i++)
        count += cells[i].line != 0;
    for (size_t kind = 0; kind < GLIA_CELL_KINDS; kind++)
        count += column->firsts[kind].line != 0;
    return count;
}

bool glia_csv_take_gains(glia_csv_column *later, const glia_csv_column *earlier) {
    for (size_t kind = 0; kind < GLIA_CELL_KINDS; kind++)
        later->counts[kind] -= earlier->counts[kind];
    later->united -= earlier->united;
    later->top_repeats -= earlier->top_repeats;
    return findings(later) == findings(earlier);
}

void glia_csv_add_gains(glia_csv_column *column, const glia_csv_column *gains) {
    for (size_t kind = 0; kind < GLIA_CELL_KINDS; kind++)
        column->counts[kind] += gains->counts[kind];
    column->united += gains->united;
    column->top_repeats += gains->top_repeats;
}

static glia_wanted wanted_by(const glia_field *field) {
    if (field->is_date)
        return GLIA_WANT_DATES;
    if (field->categories.count == 0 || field->numbered)
        return GLIA_WANT_NUMBERS;
    return glia_has_usually_missing(&field->categories) ? GLIA_WANT_EVERY_WORD : GLIA_WANT_TEXT;
}

static void want_side(const glia_reading *reading, const glia_side *side, glia_csv_column *columns,
                      size_t count) {
    const glia_schema *schema = reading->options->schema;
    const size_t first = reading->data->columns - count;
    for (const glia_field *field = side->fields; field < side->fields + side->field_count;
         field++) {
        const glia_wanted wanted = wanted_by(field);
        size_t column;
        if (!(side == &schema->inputs ? glia_match_input : glia_match_target)(
                schema, field, reading->data, &column, NULL))
            continue;
        for (size_t i = glia_max(column, first); i < column + field->columns; i++)
            columns[i - first].wanted = wanted;
    }
}

bool glia_csv_want(glia_reading *reading, glia_csv_column *columns, size_t count,
                   glia_error *error) {
    const glia_schema *schema = reading->options->schema;
    glia_column_list text;
    if (schema) {
        want_side(reading, &schema->inputs, columns, count);
        if (glia_schema_has_targets(schema))
            want_side(reading, &schema->targets, columns, count);
    }
    /* A listed column may be in the file of labels, which is read second. */
    const bool is_last_file = reading->is_target || !reading->options->labels;
    const size_t first = reading->data->columns - count;
    if (!glia_list_columns(&text, &reading->scratch, reading->data, reading->options->text,
                           is_last_file ? "text" : NULL, error))
        return false;
    for (size_t i = 0; i < text.count; i++)
        if (text.columns[i] >= first)
            columns[text.columns[i] - first].wanted = GLIA_WANT_EVERY_WORD;
    return true;
}

typedef struct word_census {
    size_t quantities, others; /* Distinct ones. */
    size_t measured;           /* Those that are a number and one same unit, as in "116 g". */
} word_census;

static const char *after_number(const char *word) {
    return word + strspn(word, "+-0123456789.,");
}

static word_census take_census(const glia_dictionary *words) {
    word_census census = {0, 0, 0};
    const char *unit = NULL;
    for (size_t i = 0; i < words->count; i++) {
        const glia_span word = glia_span_of(glia_dictionary_words(words)[i]);
        if (glia_read_quantity(word, NULL).kind == GLIA_CELL_WORD)
            census.others++;
        else
            census.quantities++;
        const char *rest = after_number(word.start);
        if (rest > word.start && *rest) {
            unit = unit ? unit : rest;
            census.measured += strcmp(rest, unit) == 0;
        }
    }
    return census;
}

/* Tells "3.1, 2.7, oops, 4.4" from true categories such as "2, 3, 4, more". */
static bool has_strays(size_t usual, size_t strays, word_census census) {
    return (usual > strays && (strays == 1 || strays * 9 <= usual)) ||
           (census.quantities > 10 && census.others <= glia_max(5, census.quantities / 10));
}

static const char *diagnose(const glia_csv_column *column, const glia_heading *heading,
                            glia_witness *cell) {
    const size_t *counts = column->counts;
    const word_census census = take_census(&heading->words);
    const bool of_dates = column->wanted == GLIA_WANT_EITHER
                              ? counts[GLIA_CELL_DATE] > glia_csv_numbers(column)
                              : column->wanted == GLIA_WANT_DATES;
    const size_t usual = of_dates ? counts[GLIA_CELL_DATE] : glia_csv_numbers(column);
    const glia_cell_kind odd_number =
        counts[GLIA_CELL_NUMBER] ? GLIA_CELL_NUMBER : GLIA_CELL_AMOUNT;
    *cell = column->firsts[counts[GLIA_CELL_WORD] ? GLIA_CELL_WORD
                           : of_dates             ? odd_number
                                                  : GLIA_CELL_DATE];
    if (census.measured > 10 && 2 * census.measured > census.others &&
        census.others > census.quantities)
        return "is not a plain number; save numbers without their units, or list the column in "
               "--text or --ignore";
    if (column->wanted != GLIA_WANT_EITHER)
        return of_dates ? "is not a date, which the model needs here; correct it, or list it in "
                          "--missing"
                        : "is not a number, which the model needs here; correct it, or list it in "
                          "--missing";
    if (!has_strays(usual, counts[GLIA_CELL_WORD] + glia_csv_quantities(column) - usual, census))
        return NULL;
    return of_dates ? "is not a date, as the rest of the column is; correct it, list it in "
                      "--missing, or list the column in --text or --ignore"
                    : "is not a number, as the rest of the column is; correct it, list it in "
                      "--missing, or list the column in --text or --ignore";
}

bool glia_csv_blame(const glia_reading *reading, glia_heading *heading, size_t index,
                    glia_witness cell, const char *diagnosis, glia_error *error) {
    return heading->problem ||
           glia_heading_set_problem(
               heading, error, "%s: line %zu, %s: \"%.*s\" %s", reading->source.name, cell.line,
               glia_label_column(heading->name, index).text, GLIA_QUOTE(cell.text), diagnosis);
}

bool glia_csv_judge(glia_reading *reading, const glia_csv_column *column, size_t index,
                    glia_heading *heading, glia_error *error) {
    glia_witness cell;
    const char *diagnosis = glia_csv_is_text(column) && column->wanted < GLIA_WANT_TEXT
                                ? diagnose(column, heading, &cell)
                                : NULL;
    if (column->wanted == GLIA_WANT_DATES && !heading->is_date && !diagnosis &&
        glia_csv_numbers(column) > 0)
        return glia_heading_set_problem(
            heading, error, "%s: %s holds numbers, but the model needs dates there",
            reading->source.name, glia_label_column(heading->name, index).text);
    /* It must not be passed over when rows are put in order of time. */
    heading->is_date |= diagnosis && column->counts[GLIA_CELL_DATE] > glia_csv_numbers(column);
    return !diagnosis || glia_csv_blame(reading, heading, index, cell, diagnosis, error);
}
