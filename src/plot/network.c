/* A small network as neurons, joined by lines that show each weight's sign and size. */
#include "plot/scene.h"

#include "layers/curve.h"

enum { MOST_NEURONS = 32, MOST_LAYERS = 6, GAP = 170, RADIUS = 9 };

typedef struct diagram {
    const glia_layer *layers[MOST_LAYERS];
    size_t count;
    size_t sizes[MOST_LAYERS + 1]; /* Of each column of neurons, without its bias. */
    double left, height, spacing, largest;
} diagram;

/* Has no layers if the network cannot be drawn. */
static diagram diagram_of(const glia_network *network) {
    diagram at = {0};
    for (const glia_layer *layer = network->layers; layer < network->layers + network->layer_count;
         layer++) {
        const glia_tensor weights = layer->tensors[GLIA_WEIGHTS];
        if (layer->kind->training_only || (at.count > 0 && layer->kind == &glia_curve_layer))
            continue;
        if (!layer->kind->is_affine || layer->activation == GLIA_ACTIVATION_MAXOUT ||
            at.count == MOST_LAYERS || glia_max(weights.rows, weights.columns) > MOST_NEURONS)
            return (diagram){0};
        at.sizes[at.count] = weights.rows;
        at.layers[at.count++] = layer;
        at.sizes[at.count] = weights.columns;
    }
    return at;
}

const char *glia_network_needs(const glia_scene *scene) {
    return diagram_of(&scene->model.network).count > 0
               ? NULL
               : "only dense layers: at most 6, of at most 32 inputs and units";
}

/* The bias is a last row. */
static double weight_of(const glia_layer *layer, const float *parameters, size_t from, size_t to) {
    const glia_tensor weights = layer->tensors[GLIA_WEIGHTS];
    return (double)
        parameters[from < weights.rows ? glia_tensor_index(weights, from, to)
                                       : glia_tensor_index(layer->tensors[GLIA_BIASES], 0, to)];
}

static double across(const diagram *at, size_t column) {
    return at->left + GAP * (double)column;
}

static double down(const diagram *at, size_t column, size_t neuron) {
    const size_t count = at->sizes[column] + (column < at->count);
    return GLIA_TOP + at->height / 2 + at->spacing * ((double)neuron - (double)(count - 1) / 2);
}

static void put_weights(glia_scene *scene, const diagram *at, size_t column) {
    const size_t units = at->sizes[column + 1];
    for (size_t i = 0; i < (at->sizes[column] + 1) * units; i++) {
        const double weight =
            weight_of(at->layers[column], scene->model.network.parameters, i / units, i % units);
        if (weight != 0)
            glia_put_format(&scene->out,
                            "<path d=\"M%.0f %.1fL%.0f %.1f\" stroke=\"%s\" "
                            "stroke-width=\"%.2f\"><title>%.4g</title></path>\n",
                            across(at, column), down(at, column, i / units), across(at, column + 1),
                            down(at, column + 1, i % units), glia_colour_of(weight < 0).text,
                            fabs(weight) / at->largest * fmin(6, at->spacing / 7), weight);
    }
}

static void put_neurons(glia_scene *scene, const diagram *at, size_t column) {
    glia_writer *out = &scene->out;
    const double x = across(at, column);
    for (size_t j = 0; j < at->sizes[column]; j++)
        glia_put_format(out,
                        "<circle cx=\"%.0f\" cy=\"%.1f\" r=\"%d\" fill=\"#fff\" stroke=\"#222\" "
                        "stroke-width=\"1.5\"/>\n",
                        x, down(at, column, j), RADIUS);
    if (column < at->count) {
        const double y = down(at, column, at->sizes[column]);
        glia_put_format(out,
                        "<rect x=\"%.0f\" y=\"%.1f\" width=\"18\" height=\"18\" fill=\"#eee\" "
                        "stroke=\"#888\"/>\n",
                        x - RADIUS, y - RADIUS);
        glia_put_label(out, (glia_label){.x = x, .y = y, .anchor = GLIA_MIDDLE}, "1");
    }
    const glia_layer *layer = column ? at->layers[column - 1] : NULL;
    const bool has_curve = layer && layer != glia_network_output(&scene->model.network) &&
                           layer[1].kind == &glia_curve_layer;
    glia_put_label(
        out,
        (glia_label){
            .x = x, .y = GLIA_TOP + at->height + 14, .anchor = GLIA_MIDDLE, .room = GAP - 10},
        !layer      ? "inputs"
        : has_curve ? glia_scene_text(scene, "%zu:%s", at->sizes[column], layer[1].text)
                    : layer->text);
}

static void name_ends(glia_scene *scene, const char *names[2][MOST_NEURONS], double widths[2]) {
    const glia_side *const sides[] = {&scene->model.schema.inputs, &scene->model.schema.targets};
    for (size_t end = 0; end < 2; end++) {
        const glia_term *terms = glia_side_terms(sides[end], &scene->arena, scene->out.error);
        scene->out.failed |= !terms;
        for (size_t j = 0; j < sides[end]->features; j++) {
            names[end][j] = terms ? glia_term_name(scene, terms[j], end) : "";
            widths[end] =
                fmax(widths[end], fmin(GLIA_LONGEST_LABEL, glia_text_width(names[end][j])));
        }
    }
}

void glia_paint_network(glia_scene *scene) {
    glia_writer *out = &scene->out;
    diagram at = diagram_of(&scene->model.network);
    const char *names[2][MOST_NEURONS] = {{NULL}};
    double widths[2] = {20, 60};
    size_t tallest = 1;
    name_ends(scene, names, widths);
    for (size_t column = 0; column < at.count; column++) {
        const size_t units = at.sizes[column + 1];
        tallest = glia_max(tallest, glia_max(at.sizes[column], units) + 1);
        for (size_t i = 0; i < (at.sizes[column] + 1) * units; i++)
            at.largest =
                fmax(at.largest, fabs(weight_of(at.layers[column], scene->model.network.parameters,
                                                i / units, i % units)));
    }
    at.spacing = fmax(22, fmin(64, 380 / (double)tallest));
    at.height = at.spacing * (double)tallest;
    at.left = ceil(GLIA_MARGIN + widths[0] + RADIUS + 6);
    glia_legend legend = {0};
    glia_add_key(&legend, GLIA_MARK_LINE, 0, "positive weight", NULL);
    glia_add_key(&legend, GLIA_MARK_LINE, 1, "negative weight", NULL);
    glia_add_key(&legend, GLIA_MARK_NONE, 0, glia_scene_text(scene, "thickest: %.3g", at.largest),
                 NULL);
    const double right = across(&at, at.count) + RADIUS + 6 + widths[1] + GLIA_MARGIN;
    glia_begin_picture(out, right + glia_legend_width(&legend), GLIA_TOP + at.height + 34,
                       scene->title ? scene->title : "Neurons and weights");
    glia_put_legend(out, &legend, right, GLIA_TOP);
    glia_put_format(out, "<g class=\"weights\" stroke-opacity=\".8\">\n");
    for (size_t column = 0; column < at.count; column++)
        put_weights(scene, &at, column);
    glia_put_format(out, "</g>\n");
    for (size_t column = 0; column <= at.count; column++)
        put_neurons(scene, &at, column);
    for (size_t end = 0, column = 0; end < 2; end++, column = at.count)
        for (size_t j = 0; j < MOST_NEURONS && names[end][j]; j++)
            glia_put_label(out,
                           (glia_label){.x = across(&at, column) + (end ? 1 : -1) * (RADIUS + 6),
                                        .y = down(&at, column, j),
                                        .anchor = end ? GLIA_START : GLIA_END,
                                        .room = GLIA_LONGEST_LABEL},
                           names[end][j]);
    glia_end_picture(out);
}
