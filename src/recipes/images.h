/* What the options say about inputs that have a shape. */
#ifndef GLIA_RECIPES_IMAGES_H
#define GLIA_RECIPES_IMAGES_H

#include "data/infer.h"
#include "layers/layer.h"

/* Applies the option `shape`, if it is set, to a schema whose inputs are known. A signal of
 * length x channels becomes an image one pixel high. */
bool glia_choose_shape(glia_schema *schema, const glia_options *options, glia_error *error);

glia_channel_layout glia_channel_layout_of(const glia_schema *schema, const glia_options *options);

/* The layers that the options put in front, each followed by a comma. */
void glia_spell_image_layers(char text[GLIA_LAYER_TEXT], const glia_options *options);

#endif
