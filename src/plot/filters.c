/* The filters of the first convolution, each with its channels side by side. */
#include "plot/scene.h"

enum { MOST_CELLS = 10000, MOST_CHANNELS = 4, MOST_FILTERS = 128, WIDTH = 620, GAP = 12 };

static const glia_layer *first_convolution(const glia_network *network) {
    for (size_t i = 0; i < network->layer_count; i++)
        if (network->layers[i].kind->is_convolution)
            return &network->layers[i];
    return NULL;
}

const char *glia_filters_need(const glia_scene *scene) {
    const glia_layer *layer = first_convolution(&scene->model.network);
    return layer && layer->setting.window.down.size * layer->setting.window.across.size <=
                        MOST_CELLS / MOST_CHANNELS
               ? NULL
               : "a convolution of at most 2,500 pixels";
}

typedef struct sheet {
    const glia_layer *layer;
    const float *parameters;
    size_t filters, channels, pixels;
    double cell, largest;
} sheet;

static double weight_of(const sheet *at, size_t filter, size_t channel, size_t pixel) {
    return (double)at->parameters[glia_tensor_index(
        at->layer->tensors[GLIA_WEIGHTS], pixel * at->layer->setting.window.channels + channel,
        filter)];
}

static void put_tile(glia_writer *out, const sheet *at, size_t filter, size_t channel, double x,
                     double y) {
    const size_t width = at->layer->setting.window.across.size;
    glia_put_format(out,
                    "<g class=\"filter\" transform=\"translate(%.0f %.0f) scale(%.0f)\" "
                    "shape-rendering=\"crispEdges\">\n",
                    x, y, at->cell);
    for (size_t pixel = 0; pixel < at->pixels; pixel++)
        glia_put_format(
            out, "<path d=\"M%zu %zuh1v1h-1z\" fill=\"%s\"/>", pixel % width, pixel / width,
            glia_signed_shade_of(
                at->largest > 0 ? weight_of(at, filter, channel, pixel) / at->largest : 0)
                .text);
    glia_put_format(out, "\n</g>\n");
}

void glia_paint_filters(glia_scene *scene) {
    glia_writer *out = &scene->out;
    sheet at = {.layer = first_convolution(&scene->model.network),
                .parameters = scene->model.network.parameters};
    if (!at.layer)
        return;
    const glia_window *window = &at.layer->setting.window;
    const size_t all = at.layer->tensors[GLIA_WEIGHTS].columns;
    at.pixels = window->down.size * window->across.size;
    at.channels = glia_min(window->channels, MOST_CHANNELS);
    at.filters = glia_min(glia_min(all, MOST_FILTERS), MOST_CELLS / (at.pixels * at.channels));
    at.cell = fmax(2, fmin(20, floor((window->down.size > 1 ? 60 : 140) /
                                     (double)glia_max(window->across.size, window->down.size))));
    for (size_t i = 0; i < at.filters * at.channels * at.pixels; i++)
        at.largest =
            fmax(at.largest, fabs(weight_of(&at, i % at.filters, i / at.filters % at.channels,
                                            i / at.filters / at.channels)));
    const double tile = at.cell * (double)window->across.size + 3;
    const double width = fmax(30, tile * (double)at.channels) + GAP;
    const double height = at.cell * (double)window->down.size + GLIA_LINE + GAP;
    const size_t columns = glia_min(at.filters, (size_t)fmax(1, WIDTH / width));
    const double right = GLIA_MARGIN + width * (double)columns;
    const char *usual = glia_scene_text(
        scene, "%s%zu filters of the first layer%s", at.filters < all ? "The first " : "The ",
        at.filters,
        at.channels == 1 ? ""
                         : glia_scene_text(scene, ", with %zu of %zu channels side by side",
                                           at.channels, window->channels));
    glia_begin_picture(out, right + GLIA_BAR_WIDTH,
                       GLIA_TOP + fmax(170, height * (double)glia_divide_up(at.filters, columns)),
                       scene->title ? scene->title : usual);
    for (size_t filter = 0; filter < at.filters; filter++) {
        const size_t row = filter / columns;
        const double x = GLIA_MARGIN + width * (double)(filter % columns);
        const double y = GLIA_TOP + height * (double)row;
        glia_put_label(out, (glia_label){.x = x, .y = y + 7},
                       glia_format_number((double)filter + 1).text);
        for (size_t channel = 0; channel < at.channels; channel++)
            put_tile(out, &at, filter, channel, x + tile * (double)channel, y + GLIA_LINE);
    }
    glia_put_shades(out, glia_signed_shade_of, (glia_ruler){.low = -at.largest, .high = at.largest},
                    right + 6, GLIA_TOP + 8, 148);
    glia_end_picture(out);
}
