#include "readers/csv_columns.h"

#include "base/number.h"
#include "data/match.h"
#include "data/roles.h"

#include <string.h>

static bool is_missing(glia_span text, const char *further) {
    static const char *const usual[] = {"",    "NA",   "na",   "N/A",  "n/a", "NaN",  "nan",
                                        "NAN", "-nan", "NULL", "null", "?",   "#N/A", "<NA>"};
    for (size_t i = 0; text.length <= 4 && i < GLIA_COUNT(usual); i++)
        if (glia_span_is(text, usual[i]))
            return true;
    glia_span list = glia_span_of(further);
    for (glia_span item; glia_span_next(&list, ',', &item);)
        if (item.length == text.length && memcmp(item.start, text.start, text.length) == 0)
            return true;
    return false;
}

glia_cell_kind glia_csv_classify(glia_span text, const char *missing, double *value) {
    text = glia_span_trim(text);
    const bool is_number = glia_parse_number(text, value);
    if (is_number && !(missing && is_missing(text, missing)))
        return GLIA_CELL_NUMBER;
    *value = NAN;
    return is_missing(text, missing) ? GLIA_CELL_MISSING : GLIA_CELL_WORD;
}

void glia_csv_count(glia_csv_column *column, glia_cell_kind kind, double value, glia_witness cell) {
    if (kind == GLIA_CELL_NUMBER) {
        column->numbers++;
        if (isinf(value) && column->infinity.line == 0)
            column->infinity = cell;
    } else if (kind == GLIA_CELL_WORD) {
        if (column->words++ == 0)
            column->word = cell;
        column->top_repeats += cell.text.length == column->top.length &&
                               memcmp(cell.text.start, column->top.start, cell.text.length) == 0;
    }
}

/* pandas names nameless columns 0, 1, 2, ..., and any that were added follow them. */
static bool is_count_from_zero(const glia_csv_column *columns, size_t count) {
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t number;
        if (columns[i].top_kind == GLIA_CELL_NUMBER &&
            (!glia_parse_count(columns[i].top, &number) || number != next++))
            return false;
    }
    return next > 3;
}

static bool names_an_input(const glia_schema *schema, const glia_csv_column *columns,
                           size_t count) {
    const char *name = schema ? schema->inputs.fields[0].name : NULL;
    for (size_t i = 0; name && i < count; i++)
        if (glia_span_is_any_case(columns[i].top, name))
            return true;
    return false;
}

static bool has_unique_top(const glia_csv_column *column) {
    return column->top_kind == GLIA_CELL_WORD && column->top_repeats == 0;
}

glia_switch glia_csv_has_header(const glia_reading *reading, const glia_csv_column *columns,
                                size_t count, size_t rows) {
    enum { FEW_ROWS = 20 }; /* Among so few, a word that does not recur says little. */
    const glia_read_options *options = reading->options;
    if (reading->is_target) {
        const bool fits_as_data = rows + 1 == reading->data->rows && rows < FEW_ROWS;
        return has_unique_top(columns) && !fits_as_data ? GLIA_YES : GLIA_NO;
    }
    if (options->header != GLIA_SWITCH_AUTO)
        return options->header;
    if (is_count_from_zero(columns, count) || names_an_input(options->schema, columns, count))
        return GLIA_YES;
    size_t numbers = 0;
    size_t recurring = 0;
    size_t unique = 0;
    for (const glia_csv_column *column = columns; column < columns + count; column++) {
        if (has_unique_top(column) && column->numbers > column->words)
            return GLIA_YES;
        numbers += column->top_kind == GLIA_CELL_NUMBER;
        recurring += column->top_repeats > 0;
        unique += has_unique_top(column);
    }
    if (numbers == 0)
        return unique > recurring ? GLIA_YES : GLIA_NO;
    return unique > 0 && recurring == 0 && !options->schema ? GLIA_SWITCH_AUTO : GLIA_NO;
}

static void want_side(const glia_reading *reading, const glia_side *side, glia_csv_column *columns,
                      size_t count) {
    const glia_schema *schema = reading->options->schema;
    const size_t first = reading->data->columns - count;
    for (const glia_field *field = side->fields; field < side->fields + side->field_count;
         field++) {
        const bool is_text = field->categories.count > 0 && !field->numbered;
        size_t column;
        if (!(side == &schema->inputs ? glia_match_input : glia_match_target)(
                schema, field, reading->data, &column, NULL))
            continue;
        for (size_t i = glia_max(column, first); i < column + field->columns; i++)
            columns[i - first].wanted = is_text ? GLIA_WANT_TEXT : GLIA_WANT_NUMBERS;
    }
}

bool glia_csv_want(glia_reading *reading, glia_csv_column *columns, size_t count,
                   glia_error *error) {
    const glia_schema *schema = reading->options->schema;
    glia_column_list text;
    if (schema) {
        want_side(reading, &schema->inputs, columns, count);
        want_side(reading, &schema->targets, columns, count);
    }
    if (!glia_list_columns(&text, &reading->scratch, reading->data,
                           reading->is_target ? NULL : reading->options->text, "text", error))
        return false;
    for (size_t i = 0; i < text.count; i++)
        columns[text.columns[i]].wanted = GLIA_WANT_TEXT;
    return true;
}

/* "1,5", "1 000", "$3.50", "12%", "(40)": a number dressed in a way that is not read. */
static bool is_dressed_number(glia_span text) {
    static const char *const marks[] = {",", " ", "'", "%", "$",      "(",      ")",
                                        "€", "£", "¥", "−", "\u00a0", "\u202f", "’"};
    size_t digits = 0;
    size_t dressing = 0;
    for (size_t at = 0; at < text.length;) {
        const char c = text.start[at];
        size_t length = glia_is_digit(c) || c == '.' || (digits == 0 && (c == '-' || c == '+')) ||
                        (digits > 0 && (c == 'e' || c == 'E'));
        length += length && (c == 'e' || c == 'E') && strchr("+-", text.start[at + 1]);
        digits += glia_is_digit(c);
        for (size_t i = 0; length == 0 && i < GLIA_COUNT(marks); i++) {
            length = strncmp(text.start + at, marks[i], strlen(marks[i])) ? 0 : strlen(marks[i]);
            dressing += length > 0;
        }
        if (length == 0)
            return false;
        at += length;
    }
    return digits > 0 && dressing > 0;
}

typedef struct word_census {
    size_t numbers, dressed, others; /* Distinct ones. */
    size_t measured;                 /* Those that are a number and one same unit, as in "116 g". */
} word_census;

static const char *after_number(const char *word) {
    return word + strspn(word, "+-0123456789.,");
}

static word_census take_census(const glia_dictionary *words) {
    word_census census = {0, 0, 0, 0};
    const char *unit = NULL;
    for (size_t i = 0; i < words->count; i++) {
        const glia_span word = glia_span_of(glia_dictionary_words(words)[i]);
        double value;
        if (glia_parse_number(word, &value))
            census.numbers++;
        else if (is_dressed_number(word))
            census.dressed++;
        else
            census.others++;
        const char *rest = after_number(word.start);
        if (rest > word.start && *rest) {
            unit = unit ? unit : rest;
            census.measured += strcmp(rest, unit) == 0;
        }
    }
    return census;
}

/* Tells "3.1, 2.7, oops, 4.4" from true categories such as "2, 3, 4, more". */
static bool has_stray_words(const glia_csv_column *column, word_census census) {
    if (column->numbers > column->words &&
        (column->words == 1 || column->words * 9 <= column->numbers))
        return true;
    return census.numbers > 10 && census.others + census.dressed <= 5;
}

static const char *diagnose(const glia_csv_column *column, const glia_heading *heading) {
    if (column->wanted == GLIA_WANT_TEXT)
        return NULL;
    if (column->words == 0)
        return column->infinity.line ? "is infinite; correct it, or list it in --missing" : NULL;
    const word_census census = take_census(&heading->words);
    if (census.dressed > census.others ||
        (census.measured > 10 && 2 * census.measured > census.others))
        return "is not a plain number; save numbers with a decimal point and without thousands "
               "marks or units, or list the column in --text or --ignore";
    if (column->wanted == GLIA_WANT_NUMBERS)
        return "is not a number, which the model needs here; correct it, or list it in --missing";
    if (has_stray_words(column, census))
        return "is not a number, as the rest of the column is; correct it, list it in --missing, "
               "or list the column in --text or --ignore";
    return NULL;
}

bool glia_csv_judge(glia_reading *reading, const glia_csv_column *column, size_t index,
                    glia_heading *heading, glia_error *error) {
    const char *diagnosis = diagnose(column, heading);
    if (!diagnosis)
        return true;
    const glia_witness cell = column->words ? column->word : column->infinity;
    glia_error problem;
    glia_set_error(&problem, GLIA_ERROR_DATA, "%s: line %zu, %s: \"%.*s\" %s", reading->source.name,
                   cell.line, glia_label_column(heading->name, index).text, GLIA_QUOTE(cell.text),
                   diagnosis);
    heading->problem =
        glia_copy_text(&reading->data->arena, problem.message, strlen(problem.message), error);
    return heading->problem != NULL;
}
