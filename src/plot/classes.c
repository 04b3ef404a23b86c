/* A classifier's confusion matrix and ROC curves. */
#include "plot/scene.h"

#include <stdlib.h>

enum { MOST_CLASSES = 40, MOST_CURVES = GLIA_COLOURS * GLIA_SHAPES, MOST_RANKED = 50000 };

/* Lists up to `most` classes in their own order, and leaves out the rarest. */
static size_t choose_classes(const glia_scores *scores, size_t most, size_t chosen[MOST_CLASSES]) {
    size_t count = 0;
    for (size_t k = 0; k < scores->class_count && count < most; k++) {
        size_t ahead = 0;
        for (size_t j = 0; j < scores->class_count && ahead < most; j++)
            ahead += scores->classes[j].rows + (j < k) > scores->classes[k].rows;
        if (ahead < most)
            chosen[count++] = k;
    }
    return count;
}

static const char *title_for(glia_scene *scene, const char *name, size_t count) {
    const size_t all = glia_scene_scores(scene)->class_count;
    return glia_scene_title(
        scene, count < all ? glia_scene_text(scene, "%s of the %zu commonest of %zu classes", name,
                                             count, all)
                           : name);
}

const char *glia_confusion_needs(const glia_scene *scene) {
    return scene->has_targets && scene->model.schema.task == GLIA_TASK_CLASSIFICATION
               ? NULL
               : "a classifier, and rows with their classes";
}

typedef struct matrix_layout {
    size_t classes[MOST_CLASSES], count;
    double label, cell, left, top;
    bool is_upright;
} matrix_layout;

static matrix_layout lay_out(glia_scene *scene) {
    const glia_scores *scores = glia_scene_scores(scene);
    matrix_layout at = {.top = GLIA_TOP};
    size_t most = 0;
    at.count = choose_classes(scores, MOST_CLASSES, at.classes);
    for (size_t i = 0; i < at.count; i++) {
        at.label = fmax(at.label, fmin(GLIA_LONGEST_LABEL,
                                       glia_text_width(glia_class_name(scene, at.classes[i]))));
        most = glia_max(most, scores->classes[at.classes[i]].rows);
    }
    at.cell = ceil(fmax(glia_text_width(glia_format_number((double)most).text) + 4,
                        fmax(22, fmin(80, 360 / (double)glia_max(1, at.count)))));
    at.left = GLIA_MARGIN + GLIA_LINE + 14 + at.label;
    at.is_upright = at.label > at.cell - 4;
    return at;
}

static void put_cells(glia_writer *out, const glia_scores *scores, const matrix_layout *at) {
    glia_put_format(out, "<g class=\"cells\">\n");
    for (size_t i = 0; i < at->count * at->count; i++) {
        const size_t down = i / at->count;
        const size_t rows =
            scores->confusion[at->classes[down] * scores->class_count + at->classes[i % at->count]];
        const glia_colour shade = glia_shade_of(
            (double)rows / (double)glia_max(1, scores->classes[at->classes[down]].rows));
        const double x = at->left + at->cell * (double)(i % at->count);
        const double y = at->top + at->cell * (double)down;
        glia_put_format(out,
                        "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.0f\" height=\"%.0f\" fill=\"%s\" "
                        "stroke=\"#fff\"/>\n",
                        x, y, at->cell, at->cell, rows ? shade.text : "#f3f3f3");
        if (rows > 0 || at->count <= 10)
            glia_put_label(out,
                           (glia_label){.x = x + at->cell / 2,
                                        .y = y + at->cell / 2,
                                        .anchor = GLIA_MIDDLE,
                                        .is_white = shade.is_dark},
                           glia_format_number((double)rows).text);
    }
    glia_put_format(out, "</g>\n");
}

void glia_paint_confusion(glia_scene *scene) {
    glia_writer *out = &scene->out;
    const glia_scores *scores = glia_scene_scores(scene);
    const matrix_layout at = lay_out(scene);
    const double side = at.cell * (double)at.count;
    const double bottom = at.top + side + 8 + (at.is_upright ? at.label : GLIA_LINE);
    glia_begin_picture(out, at.left + side + GLIA_BAR_WIDTH, bottom + GLIA_LINE + GLIA_MARGIN + 4,
                       title_for(scene, "Confusion matrix", at.count));
    put_cells(out, scores, &at);
    for (size_t i = 0; i < at.count; i++) {
        const char *label = glia_class_name(scene, at.classes[i]);
        const double offset = at.cell * ((double)i + 0.5);
        glia_put_label(
            out,
            (glia_label){at.left - 6, at.top + offset, GLIA_END, GLIA_LONGEST_LABEL, false, false},
            label);
        glia_put_label(out,
                       (glia_label){at.left + offset, at.top + side + (at.is_upright ? 6 : 14),
                                    at.is_upright ? GLIA_END : GLIA_MIDDLE, GLIA_LONGEST_LABEL,
                                    at.is_upright, false},
                       label);
    }
    glia_put_label(out,
                   (glia_label){.x = at.left + side / 2, .y = bottom + 12, .anchor = GLIA_MIDDLE},
                   "predicted");
    glia_put_label(out,
                   (glia_label){.x = GLIA_MARGIN + 9,
                                .y = at.top + side / 2,
                                .anchor = GLIA_MIDDLE,
                                .is_upright = true},
                   "actual");
    glia_put_shades(out, glia_shade_of, (glia_ruler){.high = 100}, at.left + side + 16, at.top + 6,
                    148);
    glia_put_label(
        out,
        (glia_label){
            .x = at.left + side + 76, .y = at.top + 80, .anchor = GLIA_MIDDLE, .is_upright = true},
        "% of the actual class");
    glia_end_picture(out);
}

const char *glia_roc_needs(const glia_scene *scene) {
    const glia_predictions *answers = scene->predictions;
    if (glia_confusion_needs(scene))
        return glia_confusion_needs(scene);
    const size_t classes = glia_scene_scores(scene)->class_count;
    if (glia_scene_scores(scene)->baseline_accuracy == 1)
        return "rows of two classes or more";
    return answers->probabilities ||
                   (answers->decisions &&
                    (classes == 2 || !glia_model_decision(&scene->model, 0).negative))
               ? NULL
               : "probabilities, which an SVM gets from --probabilities, or a decision value for "
                 "each class";
}

typedef struct ranked {
    float score;
    bool is_member;
} ranked;

static int highest_first(const void *left, const void *right) {
    const float a = ((const ranked *)left)->score;
    const float b = ((const ranked *)right)->score;
    return (a < b) - (a > b);
}

static float score_of(const glia_scene *scene, size_t row, size_t class) {
    const glia_predictions *answers = scene->predictions;
    if (answers->probabilities)
        return answers->probabilities[row * answers->classes + 2 * scene->target + class];
    return answers->decisions[row * answers->decision_count +
                              (glia_scene_scores(scene)->class_count > 2 ? class : scene->target)];
}

/* The class and the rest are sampled apart, so that a rare one keeps its rows. Rows with the same
 * score make one step, and so a slope. `x` and `y` have a place more than `rows`. */
static size_t trace_roc(const glia_scene *scene, size_t class, ranked *rows, double *x, double *y) {
    const glia_scores *scores = glia_scene_scores(scene);
    const size_t members = scores->classes[class].rows;
    const size_t strides[] = {1 + (scores->rows - members) / (MOST_RANKED / 2),
                              1 + members / (MOST_RANKED / 2)};
    size_t seen[2] = {0};
    double totals[2] = {0};
    double passed[2] = {0};
    size_t count = 0;
    size_t points = 1;
    for (size_t row = 0; row < scene->data.rows; row++) {
        const double actual = glia_scene_actual(scene, row);
        const bool is_member = actual == (double)class;
        if (isnan(actual) || seen[is_member]++ % strides[is_member] > 0)
            continue;
        rows[count++] = (ranked){score_of(scene, row, class), is_member};
        totals[is_member]++;
    }
    qsort(rows, count, sizeof *rows, highest_first);
    for (size_t i = 0; i < count && totals[0] > 0 && totals[1] > 0; i++) {
        passed[rows[i].is_member]++;
        x[points] = passed[0] / totals[0];
        y[points] = passed[1] / totals[1];
        points += i + 1 == count || rows[i + 1].score != rows[i].score;
    }
    return points > 1 ? points : 0;
}

void glia_paint_roc(glia_scene *scene) {
    const glia_scores *scores = glia_scene_scores(scene);
    const size_t room = glia_min(scene->data.rows, MOST_RANKED) + 1;
    size_t classes[MOST_CLASSES] = {1};
    const size_t count = scores->class_count > 2 ? choose_classes(scores, MOST_CURVES, classes) : 1;
    ranked *rows = glia_scene_room(scene, room, sizeof *rows);
    double *x = glia_scene_room(scene, room, 2 * sizeof *x);
    glia_frame frame = {.out = &scene->out,
                        .is_square = true,
                        .x = {"false positive rate", GLIA_LINEAR, -0.02, 1.02, 0, 0},
                        .y = {"true positive rate", GLIA_LINEAR, -0.02, 1.02, 0, 0}};
    for (size_t i = 0; i < count; i++) {
        const glia_class_scores *own = &scores->classes[classes[i]];
        glia_add_key(&frame.legend, GLIA_MARK_LINE, i, glia_class_name(scene, classes[i]),
                     isnan(own->roc_auc) ? NULL : glia_scene_text(scene, "AUC %.3f", own->roc_auc));
    }
    glia_add_key(&frame.legend, GLIA_MARK_DASHES, 0, "chance", NULL);
    glia_begin_frame(&frame, count > 1 ? title_for(scene, "ROC curves", count)
                                       : glia_scene_title(scene, "ROC curve"));
    glia_put_guide(&frame, 0, 0, 1, 1);
    for (size_t i = 0; rows && x && i < count; i++)
        glia_put_path(&frame,
                      (glia_path){.x = x,
                                  .y = x + room,
                                  .count = trace_roc(scene, classes[i], rows, x, x + room)},
                      i);
    glia_end_picture(frame.out);
}
