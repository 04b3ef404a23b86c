/* The one struct behind every kind of model. */
#ifndef GLIA_MODEL_MODEL_H
#define GLIA_MODEL_MODEL_H

#include "data/schema.h"
#include "model/network.h"

/* What the latest run of epochs left behind. It has its own arena, as each run replaces it. */
typedef struct glia_history {
    glia_arena arena;
    glia_stop stop;
    size_t training_rows, validation_rows, best_epoch;
    size_t mistakes;                              /* GLIA_AUTO if they were not counted. */
    double quantization_error, topographic_error; /* NaN but for a map. */
    glia_support support;
    glia_epoch *epochs;
    size_t epoch_count;
    glia_epoch *trial; /* The run on part of the rows that came before a refit. */
    size_t trial_count;
    glia_setting *settings;
    size_t setting_count;
} glia_history;

struct glia_model {
    glia_arena arena;
    const char *kind;
    glia_schema schema; /* With the encoder and the decoder. */
    glia_network network;
    glia_history history;
};

glia_model *glia_model_empty(glia_context *context, glia_error *error);

static inline glia_history glia_history_empty(glia_context *context) {
    return (glia_history){.arena.context = context,
                          .mistakes = GLIA_AUTO,
                          .quantization_error = NAN,
                          .topographic_error = NAN};
}

/* Tells the schema how the last layer's outputs are to be read. */
void glia_model_link_output(glia_model *model);

/* Fails unless the model can be cut into an encoder and a decoder. */
bool glia_model_check_code(const glia_model *model, glia_error *error);

static inline bool glia_model_is_map(const glia_model *model) {
    return model->network.layers->kind == &glia_map_layer;
}

/* The layer whose centres lie among the encoded rows, or NULL. */
const glia_layer *glia_model_centres(const glia_model *model);

/* The last layer, or the one before if that only decides. */
const glia_layer *glia_model_sums(const glia_model *model);
size_t glia_model_decision_count(const glia_model *model);

/* Fails for an SVM that was solved in the dual, whose weights are tied to its support vectors. */
bool glia_model_check_trainable(const glia_model *model, glia_error *error);

/* Whether that is a dense layer, with nothing before it outside training. */
bool glia_model_has_coefficients(const glia_model *model);

/* Whether predictions are decoded from the last layer's sums. Several step units can fire at
 * once, or none can, so their sums choose the class. */
static inline bool glia_model_decodes_sums(const glia_model *model) {
    return glia_is_step(model->schema.output) && model->schema.task == GLIA_TASK_CLASSIFICATION &&
           model->schema.targets.fields[0].features > 1;
}

#endif
