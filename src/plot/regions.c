/* The regions of the classes over two inputs, under the rows. */
#include "plot/contour.h"
#include "plot/scene.h"

#include "layers/kernel.h"
#include "model/predict.h"
#include "model/runner.h"

enum {
    MOST_CLASSES = GLIA_COLOURS * GLIA_SHAPES,
    MOST_MARKS = 1000,
    FEWEST_OF_A_CLASS = 5,
    MOST_SMOOTH_CROSSINGS = 1000
};

typedef struct regions {
    glia_scene *scene;
    glia_frame frame;
    size_t classes;
    bool is_signed;          /* One decision value parts the two classes. */
    bool is_voted;           /* Those of pairs part more. */
    float *scores;           /* classes x GLIA_GRID_POINTS */
    float *lead, *decisions; /* GLIA_GRID_POINTS each. */
    glia_codebook *centres;
} regions;

const char *glia_regions_need(const glia_scene *scene) {
    const glia_schema *schema = &scene->model.schema;
    const bool decides = schema->task == GLIA_TASK_ONE_CLASS ||
                         (schema->task == GLIA_TASK_CLASSIFICATION &&
                          schema->targets.fields->categories.count <= MOST_CLASSES);
    return scene->has_data && decides && schema->inputs.columns == 2 &&
                   schema->inputs.categories == 0
               ? NULL
           : scene->has_data
               ? "a classifier with exactly two inputs, both numbers, and at most 28 classes"
               : "data";
}

static bool has_margins(const regions *job) {
    const glia_model *model = &job->scene->model;
    return job->classes == 2 && model->schema.task == GLIA_TASK_CLASSIFICATION &&
           glia_model_decision_count(model) > 0 && strstr(model->kind, "svm");
}

/* Votes jump, and would give a jagged edge. A class's worst decision value is smooth, and highest
 * for the winner unless the votes go round in a circle. */
static void smooth_votes(const regions *job, const float *decisions, float *scores) {
    size_t winner = 0;
    for (size_t k = 1; k < job->classes; k++)
        winner = scores[k * GLIA_GRID_POINTS] > scores[winner * GLIA_GRID_POINTS] ? k : winner;
    for (size_t k = 0; k < job->classes; k++)
        scores[k * GLIA_GRID_POINTS] = INFINITY;
    for (size_t i = 0; i < job->classes * (job->classes - 1) / 2; i++) {
        const glia_pair pair = glia_pair_at(job->classes, i);
        float *positive = &scores[pair.positive * GLIA_GRID_POINTS];
        float *negative = &scores[pair.negative * GLIA_GRID_POINTS];
        *positive = fminf(*positive, decisions[i]);
        *negative = fminf(*negative, -decisions[i]);
    }
    scores[winner * GLIA_GRID_POINTS] = fabsf(scores[winner * GLIA_GRID_POINTS]) + 1e-20F;
}

static void score_point(const regions *job, glia_runner *runner, size_t point) {
    const double threshold = job->scene->model.schema.targets.threshold;
    const size_t target = job->scene->target;
    float *scores = job->scores + point;
    if (job->is_signed || has_margins(job))
        scores[GLIA_GRID_POINTS] = job->decisions[point] = glia_runner_decide_cells(runner)[target];
    if (job->is_signed)
        return;
    const float *outputs = glia_runner_run_cells(runner) + 2 * target;
    for (size_t k = 0; k < job->classes; k++)
        scores[k * GLIA_GRID_POINTS] = k == 0 && threshold > 0 ? (float)threshold : outputs[k];
    if (job->is_voted)
        smooth_votes(job, glia_runner_decide_cells(runner), scores);
}

static bool score_grid(regions *job) {
    glia_scene *scene = job->scene;
    const glia_ruler *x = &job->frame.x;
    const glia_ruler *y = &job->frame.y;
    job->lead = glia_scene_room(scene, GLIA_GRID_POINTS, sizeof(float));
    job->decisions = glia_scene_room(scene, GLIA_GRID_POINTS, sizeof(float));
    job->scores = glia_scene_room(scene, job->classes * GLIA_GRID_POINTS, sizeof(float));
    glia_runner *runner = job->scores ? glia_runner_new(&scene->model, scene->out.error) : NULL;
    double *cells = runner ? glia_runner_cells(runner, scene->out.error) : NULL;
    scene->out.failed |= !cells;
    for (size_t i = 0; cells && i < GLIA_GRID_POINTS; i++) {
        const size_t down = i / GLIA_GRID_SIDE;
        cells[0] = x->low + (x->high - x->low) * (double)(i % GLIA_GRID_SIDE) / GLIA_GRID_CELLS;
        cells[1] = y->high - (y->high - y->low) * (double)down / GLIA_GRID_CELLS;
        score_point(job, runner, i);
    }
    glia_runner_free(runner);
    return !scene->out.failed;
}

/* How far a class is ahead of all the others. A tie goes to the earlier one. */
static const float *lead_of(const regions *job, size_t class) {
    float *lead = job->lead;
    for (size_t i = 0; i < GLIA_GRID_POINTS; i++) {
        lead[i] = INFINITY;
        for (size_t k = 0; k < job->classes; k++) {
            const float ahead =
                job->scores[class * GLIA_GRID_POINTS + i] - job->scores[k * GLIA_GRID_POINTS + i];
            lead[i] =
                k == class ? lead[i] : fminf(lead[i], ahead == 0 && class < k ? 1e-20F : ahead);
        }
    }
    return lead;
}

/* Smooth outlines of a patchwork would take a megabyte. */
static bool is_patchwork(const regions *job) {
    size_t crossings = 0;
    for (size_t k = 0; k < job->classes; k++) {
        const float *lead = lead_of(job, k);
        for (size_t i = GLIA_GRID_SIDE; i < GLIA_GRID_POINTS; i++)
            crossings += lead[i] > 0 && !(lead[i - 1] > 0 && lead[i - GLIA_GRID_SIDE] > 0);
    }
    return crossings > MOST_SMOOTH_CROSSINGS;
}

/* Classes that share a colour differ in its strength. */
static void put_regions(const regions *job) {
    glia_writer *out = job->frame.out;
    const bool is_rough = is_patchwork(job);
    for (size_t k = 0; k < job->classes; k++) {
        glia_put_format(out, "<path class=\"region\" fill=\"%s\" fill-opacity=\".%zu\" d=\"",
                        glia_colour_of(k).text, 20 + 13 * (k / GLIA_COLOURS));
        (is_rough ? glia_put_blocks : glia_put_area)(&job->frame, lead_of(job, k));
        glia_put_format(out, "\"/>\n");
    }
    if (is_rough)
        return;
    glia_put_format(out,
                    "<path class=\"boundary\" fill=\"none\" stroke=\"#333\" stroke-width=\"%s\" "
                    "stroke-linecap=\"round\" d=\"",
                    job->classes > 2 ? ".7" : "1.6");
    for (size_t k = 1; k < job->classes; k++)
        glia_put_edge(&job->frame, lead_of(job, k), 0);
    glia_put_format(out, "\"/>\n");
    if (!has_margins(job))
        return;
    /* The edge comes in short pieces, each of which starts its dashes afresh. */
    glia_put_format(
        out,
        "<path class=\"margin\" fill=\"none\" stroke=\"#444\" stroke-dasharray=\"2.5 9\" d=\"");
    glia_put_edge(&job->frame, job->decisions, 1);
    glia_put_edge(&job->frame, job->decisions, -1);
    glia_put_format(out, "\"/>\n");
}

static void mark(const regions *job, glia_mark look, size_t index, const double *cells) {
    const glia_frame *frame = &job->frame;
    if (cells[0] >= frame->x.low && cells[0] <= frame->x.high && cells[1] >= frame->y.low &&
        cells[1] <= frame->y.high)
        glia_put_mark(frame->out, look, index, glia_place_on(&frame->x, cells[0]),
                      glia_place_on(&frame->y, cells[1]));
}

static glia_mark centre_mark(const regions *job) {
    return glia_is_kernel_layer(glia_model_centres(&job->scene->model)) ? GLIA_MARK_RING
                                                                        : GLIA_MARK_CROSS;
}

/* Without targets a row has the look of its prediction. */
static double class_of(const glia_scene *scene, size_t row) {
    const glia_prediction_set *answers = glia_prediction_set_of(scene->predictions);
    const size_t at = row * answers->shown.targets + scene->target;
    if (scene->has_targets)
        return glia_scene_actual(scene, row);
    return answers->classes ? (double)answers->classes[at] : answers->shown.values[at] > 0;
}

/* A linear SVM keeps no vectors, but among its training rows they are those that do not clear the
 * margin. */
static void put_row(const regions *job, size_t row, size_t class) {
    const glia_scene *scene = job->scene;
    const size_t at = row * scene->predictions->targets + scene->target;
    glia_binding_read(&scene->inputs, row, scene->cells);
    mark(job, scene->data.rows < 20 && !has_margins(job) ? GLIA_MARK_LARGE_POINT : GLIA_MARK_POINT,
         class, scene->cells);
    if (has_margins(job) && !job->centres &&
        (class ? 1 : -1) * (double)scene->predictions->decisions[at] < 1.002)
        mark(job, GLIA_MARK_RING, 0, scene->cells);
}

/* A sample, and then some rows of any class that it all but missed. */
static void put_rows(const regions *job) {
    const glia_scene *scene = job->scene;
    const size_t count = glia_min(scene->data.rows, GLIA_MOST_POINTS);
    size_t drawn[MOST_CLASSES] = {0};
    glia_put_format(job->frame.out, "<g class=\"rows\">\n");
    for (size_t i = 0; i < count + (count < scene->data.rows ? scene->data.rows : 0); i++) {
        const size_t row = i < count ? glia_scene_sample(scene, i, count) : i - count;
        const double class = class_of(scene, row);
        if (!isnan(class) && (drawn[(size_t) class]++ < FEWEST_OF_A_CLASS || i < count))
            put_row(job, row, (size_t) class);
    }
    for (size_t k = 0; job->centres && k < job->centres->count;
         k += glia_divide_up(job->centres->count, MOST_MARKS))
        mark(job, centre_mark(job), 0, job->centres->values + 2 * k);
    glia_put_format(job->frame.out, "</g>\n");
}

static void plan_frame(regions *job) {
    glia_scene *scene = job->scene;
    glia_legend *legend = &job->frame.legend;
    glia_ruler *const rulers[] = {&job->frame.x, &job->frame.y};
    const glia_column target = glia_model_target(&scene->model, scene->target);
    for (size_t j = 0; j < 2; j++) {
        *rulers[j] = glia_ruler_of(glia_input_name(scene, j));
        rulers[j]->kind = glia_model_input(&scene->model, j).is_date ? GLIA_DATES : GLIA_LINEAR;
        for (size_t row = 0; row < scene->data.rows; row++) {
            glia_binding_read(&scene->inputs, row, scene->cells);
            glia_cover(rulers[j], scene->cells[j]);
        }
        glia_pad(rulers[j], scene->data.rows < 20 ? 0.3 : 0.07);
    }
    for (size_t k = 0; k < job->classes; k++)
        glia_add_key(legend, GLIA_MARK_POINT, k,
                     target.category_count ? glia_class_name(scene, k)
                     : k                   ? "usual"
                                           : "outlier",
                     NULL);
    if (has_margins(job))
        glia_add_key(legend, GLIA_MARK_DASHES, 0, "margin", NULL);
    if (job->centres)
        glia_add_key(legend, centre_mark(job), 0,
                     centre_mark(job) == GLIA_MARK_CROSS ? "centre"
                     : strstr(scene->model.kind, "libsvm") ||
                             glia_model_describe(&scene->model).support.count
                         ? "support vector"
                         : "landmark",
                     NULL);
    else if (has_margins(job))
        glia_add_key(legend, GLIA_MARK_RING, 0, "on or in the margin", NULL);
}

void glia_paint_regions(glia_scene *scene) {
    const glia_model *model = &scene->model;
    const size_t classes = glia_max(2, glia_model_target(model, scene->target).category_count);
    regions job = {.scene = scene,
                   .frame = {.out = &scene->out, .is_square = true},
                   .classes = classes,
                   .is_signed = classes == 2 &&
                                glia_model_decision_count(model) == model->schema.targets.columns &&
                                !glia_schema_has_probabilities(&model->schema)};
    job.is_voted = classes > 2 && glia_model_decision(model, 0).negative &&
                   !glia_schema_has_probabilities(&model->schema);
    if (glia_model_centres(model)) {
        job.centres = glia_model_codebook(model, scene->out.error);
        scene->out.failed |= !job.centres;
    }
    plan_frame(&job);
    if (score_grid(&job)) {
        glia_begin_frame(&job.frame, glia_scene_title(scene, "Decision regions"));
        put_regions(&job);
        put_rows(&job);
        glia_end_picture(&scene->out);
    }
    glia_codebook_free(job.centres);
}
