/* The loss by epoch. */
#include "plot/scene.h"

const char *glia_loss_needs(const glia_scene *scene) {
    return scene->model.history.epoch_count > 1 ? NULL
                                                : "a model that was trained for two epochs or more";
}

typedef struct loss_line {
    const char *name;
    const glia_epoch *epochs;
    size_t count;
    bool of_validation;
} loss_line;

static glia_path path_of(const loss_line *line) {
    return (glia_path){.y = line->of_validation ? &line->epochs->validation_loss
                                                : &line->epochs->loss,
                       .count = line->count,
                       .y_stride = sizeof(glia_epoch) / sizeof(double),
                       .first = 1};
}

void glia_paint_loss(glia_scene *scene) {
    const glia_history *history = &scene->model.history;
    const size_t longest = glia_max(history->epoch_count, history->trial_count);
    const loss_line plain[] = {{"training", history->epochs, history->epoch_count, false},
                               {"validation", history->epochs, history->epoch_count, true}};
    const loss_line refitted[] = {
        {"trial: training", history->trial, history->trial_count, false},
        {"trial: validation", history->trial, history->trial_count, true},
        {"again, on all rows", history->epochs, history->epoch_count, false}};
    const loss_line *lines = history->trial_count ? refitted : plain;
    const size_t count = history->trial_count ? 3 : 1U + (history->validation_rows > 0);
    const char *across =
        glia_scene_text(scene, "epoch (stopped: %s)", glia_stop_spell(history->stop));
    glia_frame frame = {.out = &scene->out,
                        .x = {across, GLIA_COUNTS, 1, (double)longest, 0, 0},
                        .y = glia_ruler_of("loss")};
    for (size_t k = 0; k < count; k++) {
        glia_cover_path(&frame, path_of(&lines[k]));
        glia_add_key(&frame.legend, GLIA_MARK_LINE, k, lines[k].name, NULL);
    }
    if (frame.y.low > 1e-30 && frame.y.high > 100 * frame.y.low)
        frame.y.kind = GLIA_LOGARITHMIC;
    glia_pad(&frame.x, 0.01);
    glia_pad(&frame.y, 0.05);
    if (history->best_epoch > 0)
        glia_add_key(&frame.legend, GLIA_MARK_DASHES, 0, "weights kept", NULL);
    glia_begin_frame(&frame, scene->title ? scene->title : "Loss by epoch");
    for (size_t k = 0; k < count; k++)
        glia_put_path(&frame, path_of(&lines[k]), k);
    if (history->best_epoch > 0)
        glia_put_guide(&frame, (double)history->best_epoch, frame.y.low,
                       (double)history->best_epoch, frame.y.high);
    glia_end_picture(frame.out);
}
