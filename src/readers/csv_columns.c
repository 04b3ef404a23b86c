#include "readers/csv_columns.h"

#include "base/number.h"
#include "data/match.h"
#include "data/roles.h"
#include "readers/missing.h"

#include <string.h>

glia_cell_kind glia_csv_classify(glia_span text, const char *missing, double *value) {
    text = glia_span_trim(text);
    const bool is_number = glia_parse_number(text, value);
    if (is_number && !(missing && glia_lists_number(missing, *value, false)))
        return GLIA_CELL_NUMBER;
    *value = NAN;
    return is_number || glia_is_usually_missing(text) || glia_lists_word(missing, text)
               ? GLIA_CELL_MISSING
               : GLIA_CELL_WORD;
}

void glia_csv_count(glia_csv_column *column, glia_cell_kind kind, double value, glia_witness cell) {
    if (kind == GLIA_CELL_NUMBER) {
        column->numbers++;
        if (isinf(value) && column->infinity.line == 0)
            column->infinity = cell;
    } else if (kind == GLIA_CELL_WORD) {
        if (column->words++ == 0)
            column->word = cell;
        column->top_repeats += glia_span_equals(cell.text, column->top);
    }
}

void glia_csv_count_dots(glia_csv_column *column, double value, glia_witness cell) {
    const char *dot = memchr(cell.text.start, '.', cell.text.length);
    const bool is_short = fabs(value) < 1000;
    if (!dot && is_short)
        column->ungrouped++;
    else if (!dot || !is_short || fabs(value) < 1 || dot + 4 != cell.text.start + cell.text.length)
        column->decimals++;
    else if (column->grouped.line == 0)
        column->grouped = cell;
}

static glia_wanted wanted_by(const glia_field *field) {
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
    return census.numbers > 10 &&
           census.others + census.dressed <= glia_max(5, census.numbers / 10);
}

static const char *diagnose_numbers(const glia_csv_column *column, glia_witness *cell) {
    *cell = column->infinity.line ? column->infinity : column->grouped;
    if (column->infinity.line)
        return "is infinite; correct it, or list it in --missing";
    if (column->grouped.line && column->ungrouped > 0 && column->decimals == 0)
        return "could have a thousands mark or a decimal point; save the column without thousands "
               "marks, or the file with commas between its columns";
    return NULL;
}

static const char *diagnose_words(const glia_csv_column *column, const glia_heading *heading) {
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
    if (column->wanted >= GLIA_WANT_TEXT)
        return true;
    glia_witness cell = column->word;
    const char *diagnosis =
        column->words ? diagnose_words(column, heading) : diagnose_numbers(column, &cell);
    return !diagnosis || glia_heading_set_problem(heading, error, "%s: line %zu, %s: \"%.*s\" %s",
                                                  reading->source.name, cell.line,
                                                  glia_label_column(heading->name, index).text,
                                                  GLIA_QUOTE(cell.text), diagnosis);
}
