/* Working a schema out from training data. What is kept goes in `arena`, the rest in `scratch`. */
#ifndef GLIA_DATA_INFER_H
#define GLIA_DATA_INFER_H

#include "data/binding.h"
#include "data/roles.h"

/* Row numbers of a data set. */
typedef struct glia_row_list {
    uint32_t *rows;
    size_t count;
} glia_row_list;

typedef struct glia_inference {
    glia_schema *schema;
    glia_arena *arena, *scratch;
    const glia_data *data;
} glia_inference;

/* The task, unless `task` names it, and the targets' fields with their classes. */
bool glia_infer_targets(const glia_inference *job, glia_column_list columns, glia_task task,
                        glia_error *error);

/* The inputs' fields, with the categories that the training rows hold. */
bool glia_infer_inputs(const glia_inference *job, const glia_roles *roles, bool keeps_constants,
                       glia_row_list training, glia_error *error);

/* Gives a note if the column goes 1, 2, 3 and so on, under a name that is no ID's. */
void glia_note_row_count(const glia_data *data, size_t column);

/* Adds a numeric column, joined to the last field where both are nameless neighbours. */
bool glia_infer_numbers(const glia_inference *job, glia_side *side, size_t column,
                        glia_error *error);

/* Column j of an image is in channel j / run % count. */
typedef struct glia_channel_layout {
    size_t count, run;
} glia_channel_layout;

/* These fit the scaling of a bound side to the training rows. Targets need their output set. */
bool glia_fit_input_scaling(const glia_inference *job, const glia_binding *inputs,
                            glia_row_list training, glia_scale scale, glia_channel_layout channels,
                            glia_error *error);
bool glia_fit_target_scaling(const glia_inference *job, const glia_binding *targets,
                             glia_row_list training, glia_scale scale, glia_error *error);

/* Measures the unscaled columns that lie far from zero, for their spread, from their mean. A float
 * could not hold the digits of 1e9 +- 1. */
void glia_centre_far_columns(const glia_binding *binding, glia_row_list training);

#endif
