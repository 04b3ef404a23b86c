/* One picture of a model, or a page of all that fit it. */
#include "base/sink.h"
#include "plot/scene.h"

enum { MOST_TARGETS = 4 };

static const struct {
    glia_need *needs;
    glia_painter *paint;
    bool is_of_a_target;
} pictures[] = {[GLIA_PICTURE_REGIONS] = {glia_regions_need, glia_paint_regions, true},
                [GLIA_PICTURE_CONFUSION] = {glia_confusion_needs, glia_paint_confusion, true},
                [GLIA_PICTURE_ROC] = {glia_roc_needs, glia_paint_roc, true},
                [GLIA_PICTURE_PREDICTED] = {glia_regression_needs, glia_paint_predicted, true},
                [GLIA_PICTURE_RESIDUALS] = {glia_regression_needs, glia_paint_residuals, true},
                [GLIA_PICTURE_U_MATRIX] = {glia_map_needs, glia_paint_u_matrix, false},
                [GLIA_PICTURE_HITS] = {glia_map_needs, glia_paint_hits, false},
                [GLIA_PICTURE_GROUPS] = {glia_groups_need, glia_paint_groups, false},
                [GLIA_PICTURE_PLANES] = {glia_map_needs, glia_paint_planes, false},
                [GLIA_PICTURE_IMPORTANCE] = {glia_importance_needs, glia_paint_importance, false},
                [GLIA_PICTURE_LOSS] = {glia_loss_needs, glia_paint_loss, false},
                [GLIA_PICTURE_NETWORK] = {glia_network_needs, glia_paint_network, false},
                [GLIA_PICTURE_FILTERS] = {glia_filters_need, glia_paint_filters, false}};

static bool finish(glia_scene *scene, bool ok, const char *path) {
    const glia_buffer *page = &scene->out.out;
    ok = ok && !scene->out.failed &&
         glia_write_bytes(path, (glia_span){page->bytes, page->size}, scene->out.error);
    glia_scene_close(scene);
    return ok;
}

bool glia_plot_model(const glia_model *model, const glia_data *data, glia_picture picture,
                     const char *path, const char *title, glia_error *error) {
    glia_scene scene;
    if (!GLIA_GIVEN(model, error) || !GLIA_GIVEN(path, error))
        return false;
    if ((size_t)picture >= GLIA_COUNT(pictures))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "`picture` is no member of its enum");
    const bool ok = glia_scene_open(&scene, model, data, error) &&
                    (!pictures[picture].needs(&scene) ||
                     GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "that picture needs %s",
                               pictures[picture].needs(&scene)));
    scene.title = title;
    if (ok)
        pictures[picture].paint(&scene);
    return finish(&scene, ok, path);
}

/* It is well-formed XML too. */
static void put_page(glia_scene *scene, const char *title) {
    glia_writer *out = &scene->out;
    const glia_schema *schema = &scene->model.schema;
    const size_t all = glia_schema_has_targets(schema) ? schema->targets.columns : 1;
    const size_t targets = glia_min(all, MOST_TARGETS);
    glia_put_format(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
                         "<meta name=\"viewport\" content=\"width=device-width\"/>\n<style>\n"
                         "body { font: 14px/1.4 Helvetica, Arial, sans-serif; color: #222; "
                         "background: #fff; margin: 24px }\n"
                         "h1 { font-size: 22px; margin: 0 12px 16px; overflow-wrap: anywhere }\nh2 "
                         "{ font-size: 15px; margin: 0 0 8px }\n"
                         "div { display: flex; flex-wrap: wrap; gap: 24px; align-items: "
                         "flex-start; margin-bottom: 24px }\n"
                         "section { padding: 0 12px }\nsvg { max-width: 100%%; height: auto "
                         "}\ntable { border-collapse: collapse }\n"
                         "th, td { text-align: left; padding: 3px 14px 3px 0; border-bottom: 1px "
                         "solid #e4e4e4; max-width: 340px;\n"
                         "         overflow-wrap: anywhere }\nth { font-weight: normal; color: "
                         "#555 }\n.n { text-align: right }\n</style>\n<title>");
    glia_put_escaped(out, glia_span_of(title));
    glia_put_format(out, "</title>\n</head>\n<body>\n<h1>");
    glia_put_escaped(out, glia_span_of(title));
    glia_put_format(out, "</h1>\n<div>\n");
    glia_put_summary(scene, targets);
    if (targets < all)
        glia_put_format(out, "<p>These are the first %zu of %zu targets.</p>\n", targets, all);
    glia_put_format(out, "</div>\n<div>\n");
    for (size_t i = 0; i < GLIA_COUNT(pictures); i++)
        for (scene->target = 0;
             !out->failed && scene->target < (pictures[i].is_of_a_target ? targets : 1);
             scene->target++)
            if (!pictures[i].needs(scene))
                pictures[i].paint(scene);
    glia_put_format(out, "</div>\n");
    glia_put_appendix(scene);
    glia_put_format(out, "</body>\n</html>\n");
}

bool glia_plot_report(const glia_model *model, const glia_data *data, const char *path,
                      const char *title, glia_error *error) {
    glia_scene scene;
    if (!GLIA_GIVEN(model, error) || !GLIA_GIVEN(path, error))
        return false;
    const bool ok = glia_scene_open(&scene, model, data, error);
    if (ok)
        put_page(&scene, title ? title : "Model report");
    return finish(&scene, ok, path);
}
