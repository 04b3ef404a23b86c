/* Comparing names as people do. */
#ifndef GLIA_BASE_NAMES_H
#define GLIA_BASE_NAMES_H

#include "base/text.h"

/* Whether two names differ only in case, in spaces and underscores, or in their Unicode form.
 * Without utf8proc, only ASCII's letters have a case, and there are no forms. It allocates nothing.
 */
bool glia_names_agree(glia_span a, glia_span b);

/* For the end of a message about a name that was not found: what to install, or "". */
const char *glia_unicode_advice(const char *name);

#endif
