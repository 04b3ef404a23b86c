/* The window that a convolution or a pooling slides over an image, as a layer list gives it:
 * "SIZE[:STRIDE[:PADDING]]". Each is one number, or DOWNxACROSS. */
#ifndef GLIA_LAYERS_WINDOW_H
#define GLIA_LAYERS_WINDOW_H

#include "layers/layer.h"

/* Sets the inputs of layer->setting.window from layer->in. A signal is an image one pixel high,
 * made from LENGTH x CHANNELS. */
bool glia_window_take_inputs(glia_layer *layer, bool is_signal, glia_error *error);

/* Then reads the window from field `*next` on, leaves `*next` after it, and appends it to
 * layer->text. By default a pooling strides by its size and is not padded; a convolution strides by
 * 1 and keeps the size. */
bool glia_window_plan(glia_layer *layer, const glia_fields *fields, size_t *next, bool pools,
                      glia_error *error);

#endif
