/* A whole model as operations, for the exporters. */
#ifndef GLIA_MODEL_LOWERING_H
#define GLIA_MODEL_LOWERING_H

#include "model/model.h"

/* A number x is encoded as ((x - centre) - rest) scale, and as `missing` if it is NaN. Two floats
 * hold the centre, so that a far one needs no doubles. */
typedef struct glia_float_scaling {
    float centre, rest, scale, missing;
} glia_float_scaling;

typedef struct glia_lowered {
    const glia_model *model;
    const glia_float_scaling *scalings; /* One for each input column. */
    glia_program program;               /* From the encoded row to the outputs of a runner. */
    size_t network_count;               /* The operations before those that decode. */
    float tie;                          /* Outputs this close count as equal. */
} glia_lowered;

bool glia_model_lower(glia_lowered *lowered, glia_arena *arena, const glia_model *model,
                      glia_error *error);

#endif
