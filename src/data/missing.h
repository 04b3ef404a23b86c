/* The spellings of a missing cell: the usual ones, and a list of the user's such as "-,-999". */
#ifndef GLIA_DATA_MISSING_H
#define GLIA_DATA_MISSING_H

#include "base/dictionary.h"

bool glia_is_usually_missing(glia_span text);

/* Whether a column has one of the usual spellings as a true category, as "NA" is of continents. */
bool glia_has_usually_missing(const glia_dictionary *categories);

/* `list` may be NULL. A number is found in any spelling. */
bool glia_lists_word(const char *list, glia_span word);
bool glia_lists_number(const char *list, double value, bool is_float);

#endif
