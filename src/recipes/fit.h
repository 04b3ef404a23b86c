/* The steps that every supervised fit shares, from raw data and options to a trained model. */
#ifndef GLIA_RECIPES_FIT_H
#define GLIA_RECIPES_FIT_H

#include "train/loop.h"

typedef struct glia_recipe {
    const char *kind;
    const char *subject; /* For messages: "a perceptron". */
    unsigned option_groups;
    glia_task tasks[2]; /* Those that it can do. With one, or a reconstruction, the first is the
                           default. */
    /* Makes the choices that are this model's own, given the targets. It must set `output`. */
    bool (*choose)(glia_options *options, const glia_schema *schema, glia_error *error);
    /* Or NULL. The choices that depend on the encoded rows, before the network is built. */
    bool (*design)(glia_training *training, glia_arena *scratch, glia_error *error);
} glia_recipe;

glia_model *glia_fit(const glia_recipe *recipe, const glia_data *data, const glia_options *options,
                     glia_error *error);

/* Given the model's targets: chooses the rows to train on and to hold out, and resolves the
 * options of the loop, which depend on their number. */
bool glia_choose_rows(glia_training *training, glia_arena *scratch, glia_error *error);

/* Given the model's inputs: binds them, and the user's own validation rows. */
bool glia_bind_rows(glia_training *training, glia_arena *scratch, glia_remarks remarks,
                    glia_error *error);

/* Plans the layers, and starts their weights as the options say. */
bool glia_build_network(glia_model *model, glia_shape in, glia_span layers,
                        const glia_options *options, glia_error *error);

#endif
