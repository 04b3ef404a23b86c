/* Predictions for a whole data set. */
#ifndef GLIA_MODEL_PREDICT_H
#define GLIA_MODEL_PREDICT_H

#include "model/model.h"

typedef struct glia_prediction_set {
    glia_arena arena;
    glia_predictions shown; /* What the caller gets. */
    const glia_model *model;
    const glia_schema *schema;
    bool has_clusters;
    uint32_t *classes; /* rows x targets: the index of each label. */
} glia_prediction_set;

/* Reconstruction errors and places, where the model has them, come with each. */
typedef enum glia_wish {
    GLIA_WISH_VALUES,
    GLIA_WISH_PROBABILITIES,
    GLIA_WISH_DECISIONS,
    GLIA_WISH_NO_VALUES
} glia_wish;

glia_predictions *glia_predict(const glia_model *model, const glia_data *data, glia_wish wish,
                               glia_error *error);

static inline const glia_prediction_set *glia_prediction_set_of(const glia_predictions *shown) {
    return (const void *)((const char *)shown - offsetof(glia_prediction_set, shown));
}

#endif
