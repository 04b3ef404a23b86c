/* The columns' importance, as bars. */
#include "plot/scene.h"

enum { MOST_INPUTS = 300, MOST_BARS = 25, BAR = 22, WIDTH = 380 };

/* Each column takes the predictions of 10,000 rows. */
const char *glia_importance_needs(const glia_scene *scene) {
    const size_t inputs = scene->model.schema.inputs.columns;
    if (!scene->has_targets)
        return "rows with their targets";
    return inputs > 1 && inputs <= MOST_INPUTS && scene->model.schema.shape.rank < 2 &&
                   (double)inputs * (double)scene->model.network.work < 1e8
               ? NULL
               : "a table of 2 to 300 inputs, and a model that is quick to run; see glia eval "
                 "--importance";
}

static size_t rank(const double *values, size_t count, size_t order[MOST_BARS]) {
    for (size_t i = 0; i < count; i++) {
        size_t ahead = 0;
        for (size_t j = 0; j < count; j++)
            ahead += values[j] > values[i] || (values[j] == values[i] && j < i);
        if (ahead < MOST_BARS)
            order[ahead] = i;
    }
    return glia_min(count, MOST_BARS);
}

void glia_paint_importance(glia_scene *scene) {
    glia_writer *out = &scene->out;
    const size_t inputs = scene->model.schema.inputs.columns;
    const bool has_classes = scene->model.schema.task == GLIA_TASK_CLASSIFICATION;
    const bool has_r2 = isfinite(scene->scores->r2);
    double values[MOST_INPUTS];
    size_t order[MOST_BARS] = {0};
    if (!glia_model_importance(&scene->model, &scene->data, has_classes || has_r2 ? NULL : "rmse",
                               values, out->error)) {
        out->failed = true;
        return;
    }
    const size_t count = rank(values, inputs, order);
    const double bottom = GLIA_TOP + BAR * (double)count;
    glia_ruler x = {.title = has_classes ? "accuracy lost when the column is shuffled"
                             : has_r2    ? "R² lost when the column is shuffled"
                                         : "error gained when the column is shuffled",
                    .from = 40};
    for (size_t i = 0; i < count; i++) {
        glia_cover(&x, values[order[i]]);
        x.from = fmax(x.from, GLIA_MARGIN + 8 +
                                  fmin(GLIA_LONGEST_LABEL,
                                       glia_text_width(glia_input_name(scene, order[i]))));
    }
    x.to = x.from + WIDTH;
    glia_pad(&x, 0.02);
    const char *usual =
        count < inputs
            ? glia_scene_text(scene, "The %zu most important of %zu columns", count, inputs)
            : "Importance of the columns";
    glia_begin_picture(out, x.to + 40, bottom + 52, scene->title ? scene->title : usual);
    glia_put_across(out, &x, GLIA_TOP, bottom);
    for (size_t i = 0; i < count; i++) {
        const double y = GLIA_TOP + BAR * ((double)i + 0.5);
        const double left = glia_place_on(&x, fmin(0, values[order[i]]));
        glia_put_label(
            out,
            (glia_label){.x = x.from - 6, .y = y, .anchor = GLIA_END, .room = GLIA_LONGEST_LABEL},
            glia_input_name(scene, order[i]));
        glia_put_format(out,
                        "<rect class=\"bar\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"16\" "
                        "fill=\"%s\"/>\n",
                        left, y - 8, glia_place_on(&x, fmax(0, values[order[i]])) - left,
                        glia_colour_of(0).text);
    }
    glia_put_line(out, glia_place_on(&x, 0), GLIA_TOP, glia_place_on(&x, 0), bottom,
                  "stroke=\"#888\"");
    glia_end_picture(out);
}
