/* The tables of a report: what the model is, and its scores beside those of a trivial one. */
#include "plot/scene.h"

enum { MOST_MEASURED = 2000, MOST_CLASSES_ON_TOP = 12, MOST_LISTED_CLASSES = 1000 };

static void put_row(glia_writer *out, const char *heading, const char *text) {
    glia_put_format(out, "<tr><th>%s</th><td>", heading);
    glia_put_escaped(out, (glia_span){text, strnlen(text, 400)});
    glia_put_format(out, "</td></tr>\n");
}

static void put_model(glia_scene *scene) {
    static const char *const tasks[] = {
        "", "classification", "regression", "reconstruction", "clustering", "one class"};
    glia_writer *out = &scene->out;
    const glia_model_info info = glia_model_describe(&scene->model);
    const char *layers = "";
    for (size_t i = 0; i < info.layers && strlen(layers) < 300; i++)
        layers = glia_scene_text(scene, "%s%s%s", layers, i ? ", " : "",
                                 glia_model_layer(&scene->model, i).text);
    glia_put_format(out, "<section><h2>Model</h2>\n<table>\n");
    put_row(out, "Kind", info.kind);
    put_row(out, "Task", tasks[info.task]);
    if (info.task < GLIA_TASK_RECONSTRUCTION)
        put_row(out, "Target",
                info.targets > 1 ? glia_scene_text(scene, "%zu columns", info.targets)
                                 : glia_target_name(scene, 0));
    put_row(out, "Inputs", glia_format_number((double)info.inputs).text);
    put_row(out, "Layers", layers);
    put_row(out, "Parameters", glia_format_number((double)info.parameters).text);
    if (info.support.machine_count > 0)
        put_row(out, "Support vectors", glia_format_number((double)info.support.count).text);
    if (info.stop != GLIA_STOP_NONE) {
        put_row(out, "Trained on",
                glia_scene_text(
                    scene, info.validation_rows ? "%zu rows, with %zu held out" : "%zu rows%.0zu",
                    info.training_rows, info.validation_rows));
        put_row(out, "Stopped", glia_stop_spell(info.stop));
    }
    if (!isnan(info.threshold))
        put_row(out, "Threshold", glia_format_number(info.threshold).text);
    glia_put_format(out, "</table></section>\n");
}

static void put_cells(glia_writer *out, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        glia_put_format(out, "<td class=\"n\">");
        glia_put_format(out, "%s",
                        isnan(values[i])
                            ? "–"
                            : glia_format_digits(values[i], fabs(values[i]) < 1e4 ? 4 : 9).text);
        glia_put_format(out, "</td>");
    }
    glia_put_format(out, "</tr>\n");
}

static void put_score(glia_writer *out, const char *name, double own, double baseline) {
    if (isnan(own))
        return;
    glia_put_format(out, "<tr><th>%s</th>", name);
    put_cells(out, (const double[]){own, baseline}, 2);
}

/* The baseline guesses the commonest class, and gives each its share as its probability. */
static void put_class_scores(glia_writer *out, const glia_scores *scores) {
    size_t unseen = scores->rows;
    double entropy = 0;
    double present = 0;
    for (size_t k = 0; k <= scores->class_count; k++) {
        const size_t rows = k < scores->class_count ? scores->classes[k].rows : unseen;
        const double share = (double)rows / (double)scores->rows;
        entropy -= share > 0 ? share * log(share) : 0;
        present += share > 0 && k < scores->class_count;
        unseen -= k < scores->class_count ? rows : 0;
    }
    put_score(out, "Accuracy", scores->accuracy, scores->baseline_accuracy);
    put_score(out, "Mean F1", scores->f1,
              2 * scores->baseline_accuracy / (1 + scores->baseline_accuracy) / present);
    put_score(out, "Log loss", scores->log_loss, entropy);
    put_score(out, "ROC AUC", scores->roc_auc, 0.5);
    if (unseen > 0)
        put_score(out, "Rows of unknown classes, which count as wrong and are not drawn",
                  (double)unseen, NAN);
}

static void put_number_scores(glia_scene *scene, const glia_scores *scores) {
    double mean = 0;
    double known = 0;
    double squares = 0;
    double sizes = 0;
    for (size_t row = 0; row < scene->data.rows; row++) {
        const double actual = glia_scene_actual(scene, row);
        mean += isnan(actual) ? 0 : (actual - mean) / ++known;
    }
    for (size_t row = 0; row < scene->data.rows; row++) {
        const double offset = fabs(glia_scene_actual(scene, row) - mean);
        squares += isnan(offset) ? 0 : offset * offset / known;
        sizes += isnan(offset) ? 0 : offset / known;
    }
    put_score(&scene->out, "R²", scores->r2, 0);
    put_score(&scene->out, "RMSE", scores->rmse, sqrt(squares));
    put_score(&scene->out, "MAE", scores->mae, sizes);
}

/* The baseline takes every row for the mean row, on a sample. */
static void put_row_scores(glia_scene *scene) {
    const glia_side *side = &scene->model.schema.inputs;
    const size_t count = glia_min(scene->data.rows, MOST_MEASURED);
    double *mean = glia_scene_room(scene, side->features, sizeof *mean);
    double squares = 0;
    double distances = 0;
    for (size_t i = 0; mean && i < 2 * count; i++) {
        double square = 0;
        glia_encode_exactly(&scene->inputs, glia_scene_sample(scene, i % count, count),
                            scene->cells);
        for (size_t j = 0; j < side->features; j++) {
            mean[j] += i < count ? scene->cells[j] / (double)count : 0;
            square += i < count ? 0 : pow(scene->cells[j] - mean[j], 2);
        }
        squares += square / (double)count;
        distances += sqrt(square) / (double)count;
    }
    put_score(&scene->out, "Reconstruction error", scene->scores->reconstruction_error,
              squares / (double)side->columns);
    put_score(&scene->out, "Quantisation error", scene->scores->quantization_error, distances);
    put_score(&scene->out, "Topographic error", scene->scores->topographic_error, NAN);
}

static void put_classes(glia_writer *out, const glia_scores *scores) {
    glia_put_format(out, "<section><h2>Classes</h2>\n<table>\n<tr><th></th><th "
                         "class=\"n\">Rows</th><th class=\"n\">Precision</th>"
                         "<th class=\"n\">Recall</th><th class=\"n\">F1</th></tr>\n");
    for (const glia_class_scores *own = scores->classes;
         own < scores->classes + scores->class_count; own++) {
        glia_put_format(out, "<tr><th>");
        glia_put_escaped(out, (glia_span){own->label, strnlen(own->label, 200)});
        glia_put_format(out, "</th>");
        put_cells(out, (const double[]){(double)own->rows, own->precision, own->recall, own->f1},
                  4);
    }
    glia_put_format(out, "</table></section>\n");
}

static void put_scores(glia_scene *scene) {
    glia_writer *out = &scene->out;
    const glia_scores *scores = glia_scene_scores(scene);
    const glia_task task = scene->model.schema.task;
    const char *title = glia_scene_text(scene, "Scores on %zu rows", scores->rows);
    glia_put_format(out, "<section><h2>");
    glia_put_escaped(out,
                     glia_span_of(scene->has_targets ? glia_scene_title(scene, title) : title));
    glia_put_format(
        out,
        "</h2>\n<table>\n<tr><th></th><th class=\"n\">Model</th><th class=\"n\">%s</th></tr>\n",
        task == GLIA_TASK_CLASSIFICATION ? "Always the commonest"
        : task == GLIA_TASK_ONE_CLASS    ? "Always usual"
                                         : "Always the mean");
    if (task == GLIA_TASK_CLASSIFICATION)
        put_class_scores(out, scores);
    if (task == GLIA_TASK_REGRESSION)
        put_number_scores(scene, scores);
    if (scene->model.schema.mirrors || task == GLIA_TASK_CLUSTERING)
        put_row_scores(scene);
    put_score(out, "Share of outliers", scores->outliers, 0);
    glia_put_format(out, "</table></section>\n");
    if (scores->class_count > 0 && scores->class_count <= MOST_CLASSES_ON_TOP)
        put_classes(out, scores);
}

void glia_put_summary(glia_scene *scene, size_t targets) {
    put_model(scene);
    for (scene->target = 0; scene->scores && scene->target < targets; scene->target++)
        put_scores(scene);
}

void glia_put_appendix(glia_scene *scene) {
    const size_t classes = scene->scores ? scene->scores->class_count : 0;
    if (classes > MOST_CLASSES_ON_TOP && classes <= MOST_LISTED_CLASSES)
        put_classes(&scene->out, scene->scores);
}
