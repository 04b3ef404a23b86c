#include "readers/csv_layout.h"

#include "readers/csv_columns.h"

#include <string.h>

enum { HEAD = 100, TAIL = 12, SEEN_CELLS = 64, MOST_UNIT_ROWS = 2 };

/* What a record looks like. The masks have a bit for each of its first cells. */
typedef struct outline {
    glia_csv_cursor before;
    size_t count, filled, nonempty;
    uint64_t quantities, words;
    glia_span first, word; /* The second is its last word. */
} outline;

static bool next_outline(glia_csv_cursor *cursor, outline *own) {
    glia_csv_cell cells[SEEN_CELLS];
    glia_csv_record record = {.cells = cells, .capacity = SEEN_CELLS};
    *own = (outline){.before = *cursor};
    if (!glia_csv_next(cursor, &record, NULL) || record.count == 0)
        return false;
    own->count = record.count;
    own->filled = record.filled;
    own->first = cells->text;
    for (size_t i = 0; i < glia_min(record.count, SEEN_CELLS); i++) {
        const glia_cell_kind kind = glia_read_quantity(cells[i].text, NULL).kind;
        own->nonempty += cells[i].text.length > 0;
        own->words |= (uint64_t)(kind == GLIA_CELL_WORD) << i;
        own->quantities |= (uint64_t)(kind != GLIA_CELL_WORD && kind != GLIA_CELL_MISSING) << i;
        own->word = kind == GLIA_CELL_WORD ? cells[i].text : own->word;
    }
    return true;
}

typedef struct survey {
    outline rows[HEAD];
    size_t count;
    size_t width, usual; /* The commonest count of cells above 1, and the rows that have it. */
    size_t filled;       /* The most of those. */
    uint64_t numeric;    /* The columns that hold more quantities than words. */
    bool starts_with_phrases;
} survey;

static bool has(glia_span text, char c) {
    return text.length > 0 && memchr(text.start, c, text.length);
}

/* The first row with that width may be the header. */
static void study_body(survey *head) {
    long balance[SEEN_CELLS] = {0};
    size_t seen = 0;
    size_t phrases = 0;
    for (const outline *row = head->rows; row < head->rows + head->count; row++) {
        if (row->count != head->width || (seen++ == 0 && head->usual > 1 && !row->quantities))
            continue;
        head->filled = glia_max(head->filled, row->filled);
        phrases += row->filled > 1 && has(row->first, ' ');
        for (size_t i = 0; row->filled > 1 && i < SEEN_CELLS; i++)
            balance[i] += (long)(row->quantities >> i & 1) - (long)(row->words >> i & 1);
    }
    for (size_t i = 0; i < SEEN_CELLS; i++)
        head->numeric |= (uint64_t)(balance[i] > 0) << i;
    head->starts_with_phrases = phrases > 1;
}

static void take_survey(survey *head, glia_csv_cursor cursor) {
    *head = (survey){.width = 1};
    while (head->count < HEAD && next_outline(&cursor, &head->rows[head->count]))
        head->count++;
    for (size_t i = 0; i < head->count; i++) {
        size_t same = 0;
        for (size_t j = i; j < head->count; j++)
            same += head->rows[j].count == head->rows[i].count;
        if (head->rows[i].count > 1 && same > head->usual) {
            head->usual = same;
            head->width = head->rows[i].count;
        }
    }
    study_body(head);
}

/* Spaces also stand inside words and numbers, so they must make a clear table of numbers. */
static bool is_spaced_table(const survey *head) {
    return head->numeric && 3 * head->usual > 2 * head->count &&
           (head->rows->count == head->width || head->width > 2);
}

/* The one that cuts the most rows evenly. The comma comes late, since it also stands in numbers. */
static char choose_separator(glia_csv_cursor cursor, survey *head, bool tries_spaces) {
    char best = ',';
    size_t most = 0;
    for (const char *candidate = tries_spaces ? "\t;|, " : "\t;|,"; *candidate; candidate++) {
        cursor.separator = *candidate;
        take_survey(head, cursor);
        if (head->usual > most && (*candidate != ' ' || is_spaced_table(head))) {
            best = *candidate;
            most = head->usual;
        }
    }
    return best;
}

/* Its rows' commas are then decimal ones. */
static bool is_one_column(glia_csv_cursor cursor) {
    outline first;
    outline second;
    return cursor.separator == ',' && next_outline(&cursor, &first) &&
           next_outline(&cursor, &second) && first.count == 1 && second.count <= 2 && !second.words;
}

static void take_named_separator(glia_csv_cursor *cursor) {
    const size_t quoted = *cursor->at == '"';
    const char *at = cursor->at + quoted;
    if (cursor->end - at < 5 || !glia_span_is_any_case((glia_span){at, 4}, "sep=") ||
        !strchr("\t;|,", at[4]))
        return;
    cursor->separator = at[4];
    glia_csv_skip_line(cursor);
}

static bool parse_separator(const char *text, char *separator, glia_error *error) {
    const size_t named =
        glia_choice_index("tab|\\t|space|spaces|comma|semicolon|pipe", glia_span_of(text));
    *separator = (char)(named == SIZE_MAX ? text[0] : "\t\t  ,;|"[named]);
    return named != SIZE_MAX || (strlen(text) == 1 && strchr("\t !#$%&*,/:;@\\^|~", text[0])) ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                     "--separator must be tab, space or one sign such as ; and not \"%.60s\"",
                     text);
}

/* It is too short or too long for the table, or has only its first few cells filled. */
static bool is_title(const survey *head, const outline *row) {
    const size_t seen = glia_min(head->filled, SEEN_CELLS);
    return row->count < head->filled || row->filled > head->width ||
           (row->first.length > 0 && row->filled == row->nonempty && 2 * row->filled <= seen);
}

/* As in "Bob,unknown,unknown,yes": it fills the columns of text, and has one same word for its
 * numbers. */
static bool lacks_only_numbers(const survey *head, const outline *row) {
    glia_csv_cell cells[SEEN_CELLS];
    glia_csv_record record = {.cells = cells, .capacity = SEEN_CELLS};
    glia_csv_cursor cursor = row->before;
    const size_t count = glia_min(head->filled, SEEN_CELLS);
    const uint64_t slips = row->words & head->numeric;
    bool holds = slips && row->count == head->width &&
                 (size_t)__builtin_popcountll(head->numeric) < count &&
                 glia_csv_next(&cursor, &record, NULL);
    for (size_t i = 0; holds && i < count; i++)
        holds = cells[i].text.length > 0 && !has(cells[i].text, '(') && !has(cells[i].text, '[') &&
                (!(slips >> i & 1) ||
                 glia_span_equals(cells[i].text, cells[__builtin_ctzll(slips)].text));
    return holds;
}

/* Unless such a label is a category, and so comes more than once. */
static bool is_summary(const survey *head, const outline *row) {
    size_t same = 0;
    for (size_t i = 0; i < head->count; i++)
        same += head->rows[i].first.start != row->first.start &&
                glia_span_equals(head->rows[i].first, row->first);
    return same == 0 && head->count > 4 && row->quantities & head->numeric &&
           glia_choice_index(
               "total|totals|total:|grand total|sum|average|average:|mean|summe|gesamt|mittelwert",
               row->first) != SIZE_MAX;
}

/* Words stand where the rest have numbers: two of them, or one in brackets, or one with nothing
 * beside it. One among other cells is more likely a slip. */
static bool is_unit_row(const survey *head, const outline *row) {
    const int units = __builtin_popcountll(row->words & head->numeric);
    const bool is_bracketed = has(row->word, '(') || has(row->word, '[');
    if (row->count > head->width || row->quantities & head->numeric ||
        lacks_only_numbers(head, row) || units < (row->count < head->width ? 2 : 1))
        return false;
    return units > 1 || is_bracketed || (row->nonempty == 1 && row->count > 1);
}

static void skip_units(glia_csv_layout *layout, const survey *head, size_t header, size_t given) {
    glia_csv_cursor *start = &layout->start;
    size_t rows = 0;
    while (given == GLIA_AUTO && rows < MOST_UNIT_ROWS && header + rows + 2 < head->count &&
           head->rows[header].words & head->numeric &&
           is_unit_row(head, &head->rows[header + rows + 1]))
        rows++;
    if (header + 1 >= head->count)
        return;
    glia_csv_cursor after = head->rows[header + rows + 1].before;
    for (size_t i = 0; given != GLIA_AUTO && i < given && after.at < after.end; i++)
        glia_csv_skip_line(&after);
    layout->unit_lines = after.line - head->rows[header + 1].before.line;
    if (layout->unit_lines > 0) {
        start->gap = head->rows[header + 1].before.at;
        start->gap_end = after.at;
        start->gap_lines = layout->unit_lines;
    }
}

static bool is_prose(const survey *head, const outline *row) {
    const glia_span text = row->first;
    return row->words & 1 && (head->numeric & 1 || has(text, ':') || strchr("#*(", text.start[0]) ||
                              (row->filled == 1 && has(text, ' ') && !head->starts_with_phrases));
}

static bool starts_footer(const survey *head, const outline *row) {
    const int words = __builtin_popcountll(row->words & head->numeric);
    if (row->quantities & head->numeric || lacks_only_numbers(head, row))
        return is_summary(head, row);
    if (row->count != head->width || row->filled == 1)
        return is_prose(head, row);
    return words > 1 && 2 * words > __builtin_popcountll(head->numeric);
}

/* The start of the line before one; NULL where that may lie inside a quoted cell. */
static const char *line_before(const char *at, const char *first, bool minds_quotes) {
    size_t quotes = 0;
    while (at > first && (at[-1] == '\n' || at[-1] == '\r'))
        at--;
    for (; at > first && at[-1] != '\n' && at[-1] != '\r'; at--)
        quotes += at[-1] == '"';
    return at > first && !(minds_quotes && quotes % 2) ? at : NULL;
}

/* Once a footer has begun, a row needs only a word for its first cell to go on with it. */
static void skip_footer(glia_csv_layout *layout, const survey *head, size_t given) {
    glia_csv_cursor *table = &layout->start;
    const char *end = table->end;
    const char *first = table->gap ? table->gap_end : table->at;
    const char *at = end;
    for (size_t lines = 1; lines <= (given == GLIA_AUTO ? TAIL : given); lines++) {
        outline row = {0};
        at = line_before(at, first, given == GLIA_AUTO);
        glia_csv_cursor cursor = {.at = at, .end = end, .separator = table->separator};
        if (!at)
            return;
        const bool is_empty = given == GLIA_AUTO && !(next_outline(&cursor, &row) &&
                                                      row.first.start < strpbrk(at, "\r\n"));
        if (given != GLIA_AUTO || (!is_empty && starts_footer(head, &row))) {
            table->end = at - 1;
            layout->footer_lines = lines;
        } else if (!is_empty && !is_prose(head, &row)) {
            return;
        }
    }
}

static void find_table(glia_csv_layout *layout, const survey *head,
                       const glia_read_options *options) {
    size_t header = 0;
    while (options->title_lines == GLIA_AUTO && header < head->count && head->usual > 1 &&
           is_title(head, &head->rows[header]))
        header++;
    layout->has_guessed_titles =
        header > 0 && header < head->count && !head->rows[header].quantities;
    header = layout->has_guessed_titles ? header : 0;
    if (layout->has_guessed_titles) {
        layout->title_lines = head->rows[header].before.line - layout->start.line;
        layout->start = head->rows[header].before;
    }
    if (head->count > 0 && !head->rows[header].quantities)
        layout->body_width = head->width;
    skip_units(layout, head, header, options->header == GLIA_NO ? 0 : options->unit_lines);
    if (head->width > 1 || options->footer_lines != GLIA_AUTO)
        skip_footer(layout, head, options->footer_lines);
}

bool glia_csv_find_layout(glia_csv_layout *layout, glia_csv_cursor whole,
                          const glia_reading *reading, glia_error *error) {
    const glia_read_options *options = reading->options;
    glia_arena scratch = {.context = reading->scratch.context};
    *layout = (glia_csv_layout){.start = whole};
    take_named_separator(&layout->start);
    if (!reading->is_target && options->separator &&
        !parse_separator(options->separator, &layout->start.separator, error))
        return false;
    for (; !reading->is_target && options->title_lines != GLIA_AUTO &&
           layout->title_lines < options->title_lines && layout->start.at < whole.end;
         layout->title_lines++)
        glia_csv_skip_line(&layout->start);
    survey *head = glia_allocate(&scratch, 1, sizeof *head, error);
    if (head && !layout->start.separator)
        layout->start.separator = choose_separator(layout->start, head, !reading->is_target);
    if (head && !options->separator && options->decimal == GLIA_DECIMAL_COMMA &&
        is_one_column(layout->start))
        layout->start.separator = ';';
    if (head && !reading->is_target) {
        take_survey(head, layout->start);
        find_table(layout, head, options);
    }
    glia_arena_free(&scratch);
    return head != NULL;
}
