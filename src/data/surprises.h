/* Values that a model's training did not prepare it for. */
#ifndef GLIA_DATA_SURPRISES_H
#define GLIA_DATA_SURPRISES_H

#include "data/binding.h"

/* Notes inputs that are empty, far from the training rows, or in another unit. */
bool glia_note_surprises(glia_arena *scratch, const glia_binding *inputs, const glia_data *data,
                         glia_error *error);

/* Whether a row has a number that is far from the training rows. */
bool glia_is_wild(const glia_binding *binding, size_t row);

#endif
