/* A model that an importer puts together, a layer at a time. */
#ifndef GLIA_EXCHANGE_DRAFT_H
#define GLIA_EXCHANGE_DRAFT_H

#include "model/model.h"

/* x becomes factor x + shift. */
typedef struct glia_line {
    double factor, shift;
} glia_line;

typedef struct glia_draft_layer {
    glia_layer layer;
    float *values[GLIA_TENSOR_ROLES]; /* Row by row; they start as zeros. */
} glia_draft_layer;

typedef struct glia_draft {
    glia_arena *scratch;
    const glia_import_options *options;
    glia_error *error;
    glia_model *model; /* Its kind and task are the importer's to set. */
    glia_shape in;     /* It may be changed to another of its size until there is a layer. */
    glia_buffer stages;
    size_t count;
    glia_buffer lines; /* glia_line[]: what is still to be done to each number; or empty. */
    bool has_fills;    /* Else a missing input is encoded as 0. */
    glia_dictionary input_names; /* If the file has them. */
    glia_dictionary labels;      /* Of the classes, in order; or empty. */
} glia_draft;

bool glia_draft_start(glia_draft *draft, glia_shape in);

static inline glia_draft_layer *glia_draft_last(const glia_draft *draft) {
    return draft->count ? (glia_draft_layer *)(void *)draft->stages.bytes + draft->count - 1 : NULL;
}

static inline glia_shape glia_draft_shape(const glia_draft *draft) {
    return draft->count ? glia_draft_last(draft)->layer.out : draft->in;
}

/* Adds an entry of a layer list, for the caller to fill before its next call. */
glia_draft_layer *glia_draft_add(glia_draft *draft, const char *format, ...) GLIA_PRINTF(2, 3);

/* One for each number of the row, for the caller to go on with. They cost nothing where they can
 * join the encoder, a layer or the decoder. */
glia_line *glia_draft_lines(glia_draft *draft);

static inline void glia_line_follow(glia_line *line, double factor, double shift) {
    *line = (glia_line){line->factor * factor, line->shift * factor + shift};
}

/* For a dense layer that is about to be added: hands it any lines that neither the encoder nor a
 * dense layer can take. Else NULL. */
const glia_line *glia_draft_take_lines(glia_draft *draft);

bool glia_draft_add_line(glia_draft *draft, double factor, double shift);

/* It becomes the activation of a layer where it can. */
bool glia_draft_add_curve(glia_draft *draft, glia_curve curve);

/* The same for any activation, with a dense layer of its own if need be. */
bool glia_draft_activate(glia_draft *draft, const char *activation);

/* A dense layer whose output j is its input order[j]; NULL leaves them as they are. */
bool glia_draft_reorder(glia_draft *draft, const uint32_t *order);

bool glia_draft_add_label(glia_draft *draft, glia_span label);

/* Makes the model whole. */
bool glia_draft_finish(glia_draft *draft);

/* For the above: does what the lines ask, and leaves none. */
bool glia_draft_apply_lines(glia_draft *draft);

/* Whether the last layer ends in sums that a line or an activation can still join. */
bool glia_draft_is_open(const glia_draft *draft);

#endif
