/* Threshold networks for Boolean functions in disjunctive normal form. */
#ifndef GLIA_RECIPES_LOGIC_H
#define GLIA_RECIPES_LOGIC_H

#include "model/model.h"

/* A hidden neuron for each conjunction, and an output neuron for each disjunction of them. All of
 * them are yet empty, so the first always fire and the second never. */
glia_model *glia_logic_new(glia_context *context, size_t inputs, size_t terms, size_t outputs,
                           glia_error *error);

/* Makes a conjunction need an input to be `value`. One that needs both values never fires. */
void glia_logic_require(glia_model *model, size_t term, size_t input, bool value);

void glia_logic_include(glia_model *model, size_t output, size_t term);

#endif
