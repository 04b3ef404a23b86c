/* Choosing between decimal points and commas, and between the day first and the month first. The
 * user's option comes first, then what the column shows, the rest of the file, and the training
 * data.
 */
#include "readers/csv_columns.h"

#include "data/amounts.h"
#include "data/schema.h"

enum { FIRST, SECOND, UNKNOWN, BOTH };

static size_t shown_by(const glia_evidence *evidence) {
    if (evidence->only[FIRST].line)
        return evidence->only[SECOND].line ? BOTH : FIRST;
    return evidence->only[SECOND].line ? SECOND : UNKNOWN;
}

static size_t shown_by_file(const glia_csv_column *columns, size_t count, bool of_dates) {
    glia_evidence all = {0};
    for (const glia_csv_column *column = columns; column < columns + count; column++) {
        const size_t own = shown_by(of_dates ? &column->order : &column->marks);
        if (!glia_csv_is_text(column) && own < UNKNOWN)
            all.only[own].line = 1;
    }
    return glia_min(shown_by(&all), UNKNOWN);
}

/* From a member of glia_decimal or glia_dates. */
static size_t meant_by(unsigned choice) {
    return choice ? choice - 1 : UNKNOWN;
}

typedef struct hints {
    size_t stated, file, learnt;
} hints;

/* Among commas, a dot is a decimal point, and a quoted comma marks thousands if it stands beside a
 * short number. So does one in dollars or pounds. Semicolons come with either mark. */
static size_t usual_marks(const glia_csv_column *column, char separator, size_t learnt) {
    const bool is_dotted = column->counts[GLIA_CELL_AMOUNT] == 0;
    if (separator == ',' && is_dotted)
        return FIRST;
    if (learnt != UNKNOWN)
        return learnt;
    if (column->unit == GLIA_DOLLAR || column->unit == GLIA_POUND)
        return FIRST;
    return (is_dotted ? !column->has_short_whole && separator != ';'
                      : separator == ',' && column->has_short_whole)
               ? FIRST
               : UNKNOWN;
}

static const char *choose(glia_csv_column *column, hints known, char separator,
                          glia_witness *cell) {
    const bool of_dates = column->counts[GLIA_CELL_DATE] > 0;
    const glia_evidence *evidence = of_dates ? &column->order : &column->marks;
    const size_t own = shown_by(evidence);
    size_t chosen = known.stated != UNKNOWN ? known.stated : own != UNKNOWN ? own : known.file;
    if (chosen == BOTH)
        chosen = evidence->only[SECOND].line < evidence->only[FIRST].line;
    if (chosen == UNKNOWN)
        chosen = of_dates ? known.learnt : usual_marks(column, separator, known.learnt);
    column->reading = chosen == SECOND;
    *cell = chosen == UNKNOWN ? evidence->doubt : evidence->only[!chosen];
    if (cell->line == 0)
        return NULL;
    if (chosen == UNKNOWN)
        return of_dates ? "could have its day or its month first; say which with --dates day-first "
                          "or month-first"
                        : "could have a thousands mark or a decimal one; say which with --decimal "
                          "point or comma";
    return of_dates ? "has its day and month the other way round from the rest, or from --dates; "
                      "correct it"
                    : "has another decimal mark than the rest, or than --decimal; correct it, or "
                      "list the column in --text";
}

static const char *check_kind(const glia_csv_column *column, glia_witness *cell) {
    const bool has_dates = column->counts[GLIA_CELL_DATE] > 0;
    *cell = column->firsts[has_dates ? GLIA_CELL_DATE : GLIA_CELL_AMOUNT];
    if (has_dates && column->wanted == GLIA_WANT_NUMBERS)
        return "is a date, but the model needs a number here";
    if (column->infinity.line) {
        *cell = column->infinity;
        return "is infinite; correct it, or list it in --missing";
    }
    if (column->other_unit.line)
        *cell = column->other_unit;
    return column->other_unit.line ||
                   (column->unit == GLIA_PERCENT && column->united < glia_csv_numbers(column))
               ? "has a unit that the rest of the column lacks; give them all the same, or list "
                 "the column in --text"
               : NULL;
}

bool glia_csv_choose_readings(glia_reading *reading, glia_csv_column *columns,
                              glia_heading *headings, size_t count, glia_error *error) {
    const glia_read_options *options = reading->options;
    const glia_notation learnt = options->schema ? options->schema->notation : (glia_notation){0};
    const hints known[] = {
        {meant_by(options->decimal), shown_by_file(columns, count, false),
         meant_by(learnt.decimal)},
        {meant_by(options->dates), shown_by_file(columns, count, true), meant_by(learnt.dates)}};
    const size_t meant[] = {known[0].stated != UNKNOWN ? known[0].stated : known[0].file,
                            known[1].stated != UNKNOWN ? known[1].stated : known[1].file};
    if (!reading->is_target)
        reading->data->notation =
            (glia_notation){(glia_decimal)((meant[0] + 1) % 3), (glia_dates)((meant[1] + 1) % 3)};
    for (size_t i = 0; i < count; i++) {
        glia_csv_column *column = &columns[i];
        glia_witness cell;
        if (glia_csv_is_text(column))
            continue;
        headings[i].is_date = column->counts[GLIA_CELL_DATE] > 0;
        const char *diagnosis =
            choose(column, known[headings[i].is_date], reading->data->separator, &cell);
        if (!diagnosis && !reading->is_target && column->marks.doubt.line &&
            column->counts[GLIA_CELL_AMOUNT] > 0 && !reading->data->notation.decimal)
            reading->data->notation.decimal = (glia_decimal)(column->reading + 1);
        diagnosis = diagnosis ? diagnosis : check_kind(column, &cell);
        if (diagnosis && !glia_csv_blame(reading, &headings[i], i, cell, diagnosis, error))
            return false;
    }
    return true;
}
