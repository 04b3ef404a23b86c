/* The steps that every supervised fit shares, from raw data and options to a trained model. */
#ifndef GLIA_RECIPES_FIT_H
#define GLIA_RECIPES_FIT_H

#include "train/loop.h"

#define GLIA_TASK(task) (1U << (task))
#define GLIA_SUPERVISED (GLIA_TASK(GLIA_TASK_CLASSIFICATION) | GLIA_TASK(GLIA_TASK_REGRESSION))

typedef struct glia_recipe {
    const char *kind;
    const char *subject; /* For messages: "a perceptron". */
    unsigned option_groups;
    unsigned tasks; /* That it can do. Unless it can do both supervised ones, the first is the
                       default. */
    /* Makes the choices that are this model's own, given the targets. It must set `output`. */
    bool (*choose)(glia_options *options, const glia_schema *schema, glia_error *error);
    /* Or NULL. The choices that depend on the encoded rows, before the network is built. */
    bool (*design)(glia_training *training, glia_arena *scratch, glia_error *error);
    /* Or NULL. Builds the network and trains it, in place of the usual way. */
    bool (*learn)(glia_training *training, glia_arena *scratch, glia_error *error);
} glia_recipe;

glia_model *glia_fit(const glia_recipe *recipe, const glia_data *data, const glia_options *options,
                     glia_error *error);

/* Given the model's targets: chooses the rows to train on and to hold out. If it `loops`, resolves
 * the options of the loop, which depend on their number. */
bool glia_choose_rows(glia_training *training, glia_arena *scratch, bool loops, glia_error *error);

/* Given the model's inputs: binds them, and the user's own validation rows. */
bool glia_bind_rows(glia_training *training, glia_arena *scratch, glia_remarks remarks,
                    glia_error *error);

/* Plans the layers, and starts their weights as the options say. */
bool glia_build_network(glia_model *model, glia_shape in, glia_span layers,
                        const glia_options *options, glia_error *error);

/* The same on a fitted schema, which is then linked to the last layer. */
bool glia_build_layers(glia_model *model, const char *layers, const glia_options *options,
                       glia_error *error);

/* Sets the last layer's biases to what predicts the training rows best without any input. Steps are
 * slow to get there where a class is rare or a target is far from zero. */
bool glia_start_at_the_mean(const glia_training *training, glia_arena *scratch, glia_error *error);

/* For a first layer that measures distances, or is solved exactly. */
void glia_centre_inputs(const glia_training *training);

/* Linear for numbers, a sigmoid for two classes and a softmax for more. */
glia_activation glia_usual_output(const glia_schema *schema);

/* That, or what suits the loss. */
bool glia_choose_output(glia_options *options, const glia_schema *schema, glia_error *error);

/* A map's own way to resolve the options of the loop. */
bool glia_resolve_map(glia_options *options, const glia_grid *grid, size_t rows, glia_error *error);

#endif
