/* The text is cut at line feeds into pieces, which threads try at once on copies of the table. A
 * trial holds if each line was a row and it only added to the columns' counts. Anything else, such
 * as a line feed in quotes, an error or a new kind of cell, is left to the plain walk. */
#include "readers/csv_walk.h"

#include "base/error.h"
#include "tensor/engine.h"

#include <string.h>

enum { PIECE_BYTES = 1 << 17, MOST_PIECES = 32, MOST_TRIED_COLUMNS = 4096 };

/* Either the header or the rows may have separators at their ends that the others lack. */
static bool fits(glia_csv_table *table) {
    glia_csv_record *record = &table->record;
    if (record->count != table->layout.body_width || record->filled > table->width ||
        record->count < table->named)
        return false;
    for (; record->count < table->width; record->count++)
        record->cells[record->count] = (glia_csv_cell){.text.start = ""};
    return true;
}

bool glia_csv_next_row(glia_csv_table *table, glia_csv_cursor *cursor, glia_error *error) {
    const char *name = table->reading->source.name;
    const glia_csv_record *record = &table->record;
    if (!glia_csv_next(cursor, &table->record, error)) {
        glia_error_locate(error, "%s", name);
        return false;
    }
    if (record->count == 0 || table->width == 0 || record->count == table->width || fits(table))
        return true;
    const char *remedy = "put quotes round a cell with a separator, or give --separator";
    if (record->count < table->width)
        remedy = "complete the row or remove it, or if it ends the file give --footer-lines";
    else if (table->lines == 1 && record->count == table->width + 1 && table->width > 1)
        remedy = "name every column, row names too, and put quotes round a cell with a separator";
    else if (table->lines <= 5)
        remedy = "give --title-lines for a title, or --separator, or put quotes round a cell with "
                 "a separator";
    return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                     "%s: line %zu has %zu field%s, but line %zu has %zu; %s", name, record->line,
                     record->count, glia_plural(record->count), table->first_line, table->width,
                     remedy);
}

typedef struct piece {
    _Alignas(GLIA_CACHE_LINE) glia_csv_table table;
    glia_csv_cursor cursor;
    size_t end_line; /* Of the table. */
    bool holds;
} piece;

typedef struct walker {
    glia_csv_table *table;
    glia_csv_pass pass;
    glia_csv_cursor cursor;
    glia_engine engine;
    piece *pieces;
    size_t piece_count;
} walker;

static bool make_room(glia_csv_table *table, size_t lines, glia_error *error) {
    table->cells.size = table->lines * table->width * sizeof(double);
    return glia_buffer_reserve(&table->cells, lines * table->width * sizeof(double), error);
}

static bool is_walking(const walker *walk) {
    return walk->cursor.at < walk->cursor.end && walk->table->lines < walk->pass.most_lines;
}

static bool walk_plainly(walker *walk, size_t bytes, glia_error *error) {
    glia_csv_table *table = walk->table;
    for (const char *from = walk->cursor.at;
         is_walking(walk) && (size_t)(walk->cursor.at - from) < bytes; table->lines++) {
        if (!glia_csv_next_row(table, &walk->cursor, error))
            return false;
        if (table->record.count == 0)
            return true;
        table->last_line = table->record.line;
        if (!make_room(table, 1, error) ||
            !walk->pass.take_line(table, glia_csv_row(table, table->lines), error))
            return false;
    }
    return true;
}

static void try_piece(void *job, size_t task, size_t thread) {
    const walker *walk = job;
    piece *own = &walk->pieces[task];
    glia_csv_table *table = &own->table;
    (void)thread;
    table->cells = walk->table->cells;
    memcpy(table->columns, walk->table->columns, table->width * sizeof *table->columns);
    for (own->holds = true; own->holds && table->lines < own->end_line; table->lines++) {
        const size_t line = own->cursor.line;
        own->holds = glia_csv_next_row(table, &own->cursor, NULL) && table->record.count > 0 &&
                     own->cursor.line == line + 1 &&
                     walk->pass.take_line(table, glia_csv_row(table, table->lines), NULL);
    }
    own->holds &= own->cursor.at == own->cursor.end;
    for (size_t i = 0; own->holds && i < table->width; i++)
        own->holds = glia_csv_take_gains(&table->columns[i], &walk->table->columns[i]);
}

/* Returns how many were cut. The end of the text is left to the plain walk. */
static size_t cut_pieces(walker *walk) {
    glia_csv_cursor cursor = walk->cursor;
    size_t line = walk->table->lines;
    for (size_t i = 0; i < walk->piece_count; i++) {
        piece *own = &walk->pieces[i];
        own->cursor = cursor;
        own->table.lines = line;
        for (; cursor.at < cursor.end && cursor.at - own->cursor.at < PIECE_BYTES; line++) {
            own->cursor.end = memchr(cursor.at, '\n', (size_t)(cursor.end - cursor.at));
            cursor.at = own->cursor.end ? own->cursor.end + 1 : cursor.end;
            cursor.line++;
        }
        own->end_line = line;
        if (cursor.at == cursor.end || line > walk->pass.most_lines ||
            line - own->table.lines > (size_t)(cursor.at - own->cursor.at) / walk->table->width)
            return i;
    }
    return walk->piece_count;
}

/* Stores how many pieces held. */
static bool try_pieces(walker *walk, size_t *held, glia_error *error) {
    glia_csv_table *table = walk->table;
    const size_t count = cut_pieces(walk);
    if (count > 0 && !make_room(table, walk->pieces[count - 1].end_line - table->lines, error))
        return false;
    glia_pool_run(walk->engine.pool, count, try_piece, walk);
    for (*held = 0; *held < count && walk->pieces[*held].holds; ++*held) {
        const piece *own = &walk->pieces[*held];
        for (size_t i = 0; i < table->width; i++)
            glia_csv_add_gains(&table->columns[i], &own->table.columns[i]);
        table->lines = own->end_line;
        table->last_line = own->table.record.line;
        walk->cursor.at = own->cursor.end + 1;
        walk->cursor.line = own->cursor.line;
    }
    return true;
}

static bool prepare_pieces(walker *walk, glia_arena *scratch, glia_error *error) {
    const glia_csv_table *table = walk->table;
    if (walk->cursor.end - walk->cursor.at < 4L * PIECE_BYTES || table->width > MOST_TRIED_COLUMNS)
        return true;
    if (!glia_engine_start(&walk->engine, scratch, error))
        return false;
    const size_t threads = glia_pool_threads(walk->engine.pool);
    walk->piece_count = threads > 1 ? glia_min(4 * threads, MOST_PIECES) : 0;
    walk->pieces = glia_allocate(scratch, walk->piece_count, sizeof *walk->pieces, error);
    for (size_t i = 0; walk->pieces && i < walk->piece_count; i++) {
        glia_csv_table *copy = &walk->pieces[i].table;
        *copy = *table;
        copy->is_trial = true;
        copy->columns = glia_allocate(scratch, table->width, sizeof *copy->columns, error);
        copy->record.cells = glia_allocate(scratch, table->width, sizeof(glia_csv_cell), error);
        if (!copy->columns || !copy->record.cells)
            return false;
    }
    return walk->pieces != NULL;
}

bool glia_csv_walk(glia_csv_table *table, glia_csv_pass pass, glia_error *error) {
    glia_arena scratch = {.context = table->reading->scratch.context};
    walker walk = {.table = table, .pass = pass, .cursor = table->start};
    table->lines = 0;
    bool ok = prepare_pieces(&walk, &scratch, error) && walk_plainly(&walk, PIECE_BYTES, error) &&
              pass.passed(table, 0, walk.cursor.at, error);
    while (ok && is_walking(&walk)) {
        const size_t first = table->lines;
        size_t held = 0;
        ok = try_pieces(&walk, &held, error) &&
             walk_plainly(&walk, (glia_max(walk.piece_count, 1) - held) * PIECE_BYTES, error) &&
             pass.passed(table, first, walk.cursor.at, error);
    }
    glia_engine_stop(&walk.engine);
    glia_arena_free(&scratch);
    return ok;
}
