/* Predictions against the actual numbers, and their residuals. */
#include "plot/scene.h"

const char *glia_regression_needs(const glia_scene *scene) {
    return scene->has_targets && scene->model.schema.task == GLIA_TASK_REGRESSION
               ? NULL
               : "a regression, and rows with their targets";
}

typedef struct point {
    double x, y;
} point;

enum { WORST_ROWS = 30 };

static point point_of(const glia_scene *scene, size_t row, bool is_residual) {
    const double actual = glia_scene_actual(scene, row);
    const double predicted =
        scene->predictions->values[row * scene->predictions->targets + scene->target];
    return is_residual ? (point){predicted, actual - predicted} : (point){actual, predicted};
}

/* A sample would miss the outliers, so it ends with the worst row of each of a few stretches. */
static size_t choose_rows(const glia_scene *scene, size_t rows[GLIA_MOST_POINTS]) {
    const size_t all = scene->data.rows;
    const size_t sampled = all > GLIA_MOST_POINTS ? GLIA_MOST_POINTS - WORST_ROWS : all;
    double worst[WORST_ROWS] = {0};
    for (size_t i = 0; i < sampled; i++)
        rows[i] = glia_scene_sample(scene, i, sampled);
    for (size_t row = 0; sampled < all && row < all; row++) {
        const size_t stretch = (size_t)((uint64_t)row * WORST_ROWS / all);
        const double miss = fabs(point_of(scene, row, true).y);
        rows[sampled + stretch] = miss >= worst[stretch] ? row : rows[sampled + stretch];
        worst[stretch] = fmax(worst[stretch], miss);
    }
    return glia_min(all, GLIA_MOST_POINTS);
}

static void paint(glia_scene *scene, bool of_residuals) {
    size_t rows[GLIA_MOST_POINTS] = {0};
    const size_t count = choose_rows(scene, rows);
    const char *name = glia_target_name(scene, scene->target);
    const char *predicted = glia_scene_text(scene, "predicted %s", name);
    glia_frame frame = {
        .out = &scene->out,
        .is_square = !of_residuals,
        .x = glia_ruler_of(of_residuals ? predicted : glia_scene_text(scene, "actual %s", name)),
        .y = glia_ruler_of(of_residuals ? "actual − predicted" : predicted)};
    for (size_t i = 0; i < count; i++) {
        const point own = point_of(scene, rows[i], of_residuals);
        glia_cover(&frame.x, own.x);
        glia_cover(&frame.y, own.y);
        glia_cover(&frame.x, of_residuals ? own.x : own.y);
        glia_cover(&frame.y, of_residuals ? -own.y : own.x);
    }
    glia_pad(&frame.x, 0.04);
    glia_pad(&frame.y, 0.04);
    glia_add_key(&frame.legend, GLIA_MARK_POINT, 0,
                 count < scene->data.rows
                     ? glia_scene_text(scene, "%zu rows, with the worst", count)
                     : "a row",
                 NULL);
    glia_add_key(&frame.legend, GLIA_MARK_DASHES, 0, "no error", NULL);
    glia_begin_frame(
        &frame, glia_scene_title(scene, of_residuals ? "Residuals" : "Predicted against actual"));
    glia_put_format(frame.out, "<g class=\"rows\" fill=\"%s\" fill-opacity=\"%s\">\n",
                    glia_colour_of(0).text, count > 300 ? ".35" : ".7");
    for (size_t i = 0; i < count; i++) {
        const point own = point_of(scene, rows[i], of_residuals);
        if (fabs(own.x) + fabs(own.y) < 1e300)
            glia_put_format(frame.out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"/>\n",
                            glia_place_on(&frame.x, own.x), glia_place_on(&frame.y, own.y));
    }
    glia_put_format(frame.out, "</g>\n");
    glia_put_guide(&frame, frame.x.low, of_residuals ? 0 : frame.y.low, frame.x.high,
                   of_residuals ? 0 : frame.y.high);
    glia_end_picture(frame.out);
}

void glia_paint_predicted(glia_scene *scene) {
    paint(scene, false);
}

void glia_paint_residuals(glia_scene *scene) {
    paint(scene, true);
}
