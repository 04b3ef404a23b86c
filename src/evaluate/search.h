/* A grid of options, written "c=1|10; gamma=0.1|1". */
#ifndef GLIA_EVALUATE_SEARCH_H
#define GLIA_EVALUATE_SEARCH_H

#include "base/memory.h"

/* One candidate for each point of the grid, or a single one for NULL, with their settings and
 * options filled in. The last option changes fastest. */
glia_candidate *glia_list_candidates(glia_arena *arena, const char *search,
                                     const glia_options *options, size_t *count, glia_error *error);

#endif
