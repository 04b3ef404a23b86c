#include "readers/csv_lines.h"

#include "base/number.h"
#include "data/schema.h"

static bool has_unique_top(const glia_csv_column *column) {
    const bool is_date_over_others = column->top_kind == GLIA_CELL_DATE &&
                                     column->counts[GLIA_CELL_DATE] == 0 &&
                                     glia_csv_numbers(column) > 0;
    return (column->top_kind == GLIA_CELL_WORD || is_date_over_others) && column->top_repeats == 0;
}

/* pandas names nameless columns 0, 1, 2, ..., and any that were added follow them. */
static bool is_count_from_zero(const glia_reading *reading, const glia_csv_column *columns,
                               size_t count, size_t least) {
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t number;
        if (columns[i].top_kind == GLIA_CELL_NUMBER &&
            (!glia_parse_count(columns[i].top, &number) || number != next++))
            return false;
    }
    if (next >= least)
        glia_note(reading->scratch.context,
                  "%s: its first line counts from 0, and is read as names%s", reading->source.name,
                  reading->is_target ? "" : "; if it is data, use --header no");
    return next >= least;
}

/* Labels must also come out as many as the rows. */
static bool labels_have_header(const glia_reading *reading, const glia_csv_column *columns,
                               size_t count, size_t rows) {
    enum { FEW_ROWS = 20 }; /* Among so few, a word that does not recur says little. */
    if (rows + 1 == reading->data->rows && rows < FEW_ROWS)
        return false;
    for (size_t i = 0; i < count; i++)
        if (has_unique_top(&columns[i]))
            return true;
    return rows == reading->data->rows && is_count_from_zero(reading, columns, count, 1);
}

/* A model knows its columns' names, and its categories. */
static glia_switch ask_schema(const glia_side *inputs, const glia_csv_column *columns,
                              size_t count) {
    enum { SAMPLE = 8 };
    size_t names = 0;
    for (size_t i = 0; i < count; i++)
        names += glia_dictionary_match(&inputs->names, glia_span_trim(columns[i].top)) != SIZE_MAX;
    if (2 * names > inputs->names.count)
        return GLIA_YES;
    for (size_t i = 0; i < glia_min(count, SAMPLE); i++)
        for (size_t j = 0; j < inputs->field_count; j++)
            if (glia_dictionary_match(&inputs->fields[j].categories, columns[i].top) != SIZE_MAX)
                return GLIA_NO;
    return GLIA_SWITCH_AUTO;
}

static glia_switch compare_with_rest(const glia_csv_column *columns, size_t count) {
    size_t numbers = 0;
    size_t recurring = 0;
    size_t unique = 0;
    for (const glia_csv_column *column = columns; column < columns + count; column++) {
        if (has_unique_top(column) && glia_csv_quantities(column) > column->counts[GLIA_CELL_WORD])
            return GLIA_YES;
        numbers += column->top_kind != GLIA_CELL_MISSING && column->top_kind != GLIA_CELL_WORD;
        recurring += column->top_repeats > 0;
        unique += has_unique_top(column);
    }
    if (numbers == 0)
        return unique > recurring ? GLIA_YES : GLIA_NO;
    return unique > 0 && recurring == 0 ? GLIA_SWITCH_AUTO : GLIA_NO;
}

glia_switch glia_csv_has_header(const glia_reading *reading, const glia_csv_column *columns,
                                size_t count, size_t rows) {
    const glia_schema *schema = reading->options->schema;
    if (reading->is_target)
        return labels_have_header(reading, columns, count, rows) ? GLIA_YES : GLIA_NO;
    glia_switch header = reading->options->header;
    if (header == GLIA_SWITCH_AUTO && schema)
        header = ask_schema(&schema->inputs, columns, count);
    if (header == GLIA_SWITCH_AUTO)
        header = is_count_from_zero(reading, columns, count, 4) ? GLIA_YES
                                                                : compare_with_rest(columns, count);
    return header == GLIA_SWITCH_AUTO && schema ? GLIA_NO : header;
}

/* A sum that lies within the range of its terms proves nothing. */
static bool is_total(const double *column, size_t rows, size_t width) {
    const double total = column[(rows - 1) * width];
    double sum = 0;
    for (size_t row = 0; row + 1 < rows; row++) {
        const double value = column[row * width];
        if (fabs(value) >= fabs(total))
            return false;
        sum += isnan(value) ? 0 : value;
    }
    return fabs(sum - total) <= 1e-4 * fabs(total);
}

bool glia_csv_ends_in_totals(const double *cells, size_t rows, size_t width) {
    enum { FEWEST_ROWS = 6 };
    size_t numbers = 0;
    size_t totals = 0;
    for (size_t j = 0; rows >= FEWEST_ROWS && j < width; j++) {
        if (isfinite(cells[(rows - 1) * width + j])) {
            numbers++;
            totals += is_total(cells + j, rows, width);
        }
    }
    return 2 * totals > numbers;
}
