/* LIBSVM's files do not say how many inputs a model has, and under a Gaussian kernel a column that
 * no support vector holds still adds to every distance. */
#ifndef GLIA_MODEL_WIDEN_H
#define GLIA_MODEL_WIDEN_H

#include "data/dataset.h"
#include "model/model.h"

/* The model itself, or for such a model a copy in `scratch` that takes all the data's columns. */
const glia_model *glia_model_widen(const glia_model *model, const glia_data *data,
                                   glia_arena *scratch, glia_error *error);

#endif
