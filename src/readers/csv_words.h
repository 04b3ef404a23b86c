/* The second pass over a CSV table: its words, the other reading of its numbers, and kept text. */
#ifndef GLIA_READERS_CSV_WORDS_H
#define GLIA_READERS_CSV_WORDS_H

#include "readers/csv_walk.h"

/* Does nothing for a table of plain numbers. */
bool glia_csv_reread(glia_csv_table *table, glia_error *error);

#endif
