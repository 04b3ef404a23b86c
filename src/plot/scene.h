/* What the pictures of a model are drawn from: its data, and its answers on that. */
#ifndef GLIA_PLOT_SCENE_H
#define GLIA_PLOT_SCENE_H

#include "base/quiet.h"
#include "data/binding.h"
#include "model/model.h"
#include "plot/canvas.h"

enum { GLIA_MOST_POINTS = 1500 };

typedef struct glia_scene {
    glia_arena arena;
    glia_writer out;
    glia_quiet quiet;
    glia_model model; /* Like the data, a copy that gives no notes. */
    glia_data data;
    bool has_data, has_targets;
    glia_predictions *predictions;
    glia_scores *scores; /* NULL where the targets are needed and absent. */
    glia_binding inputs, targets;
    double *cells;     /* Room for a row of either. */
    size_t target;     /* The one that is drawn. */
    const char *title; /* The user's; or NULL. */
} glia_scene;

/* `data` may be NULL. It must not move, and must be closed even if this fails. */
bool glia_scene_open(glia_scene *scene, const glia_model *model, const glia_data *data,
                     glia_error *error);
void glia_scene_close(glia_scene *scene);

/* These remember a failure in `out`. */
void *glia_scene_room(glia_scene *scene, size_t count, size_t size);
const char *glia_scene_text(glia_scene *scene, const char *format, ...) GLIA_PRINTF(2, 3);

/* The user's title, or this one, with the target's name if there are several. */
const char *glia_scene_title(glia_scene *scene, const char *usual);

/* The column's own, or "input 3" or "target". */
const char *glia_input_name(glia_scene *scene, size_t column);
const char *glia_target_name(glia_scene *scene, size_t column);
const char *glia_term_name(glia_scene *scene, glia_term term, bool is_target);

/* A label of the target, without the words that all its labels share if they are long. */
const char *glia_class_name(glia_scene *scene, size_t class);

/* The target's number or the index of its class; NaN if it is missing or unknown. */
double glia_scene_actual(const glia_scene *scene, size_t row);
const glia_scores *glia_scene_scores(const glia_scene *scene);

/* Row i of `count` that are spread over the data, one at random from each stretch. */
size_t glia_scene_sample(const glia_scene *scene, size_t i, size_t count);

/* Each picture has a pair of these. The first gives what the scene lacks for it, or NULL. */
typedef const char *glia_need(const glia_scene *scene);
typedef void glia_painter(glia_scene *scene);

glia_need glia_loss_needs, glia_confusion_needs, glia_roc_needs, glia_importance_needs,
    glia_regions_need, glia_regression_needs, glia_network_needs, glia_filters_need, glia_map_needs,
    glia_groups_need;
glia_painter glia_paint_loss, glia_paint_confusion, glia_paint_roc, glia_paint_importance,
    glia_paint_regions, glia_paint_predicted, glia_paint_residuals, glia_paint_network,
    glia_paint_filters, glia_paint_u_matrix, glia_paint_hits, glia_paint_groups, glia_paint_planes;

/* The tables at the top of a report, for its first targets. */
void glia_put_summary(glia_scene *scene, size_t targets);
void glia_put_appendix(glia_scene *scene); /* A table that is too long for that. */

#endif
