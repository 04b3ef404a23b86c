#include "plot/scene.h"

#include "data/match.h"
#include "model/predict.h"

static bool has_some_target(const glia_scene *scene) {
    for (size_t row = 0; row < scene->data.rows; row++) {
        glia_binding_read(&scene->targets, row, scene->cells);
        if (!isnan(scene->cells[0]))
            return true;
    }
    return false;
}

static bool take_data(glia_scene *scene, const glia_model *model, const glia_data *data,
                      glia_error *error) {
    const glia_schema *schema = &scene->model.schema;
    const bool is_supervised = glia_schema_has_targets(schema);
    /* No picture needs the values of all pairs, which can be half a million a row. */
    const bool decides =
        glia_model_decision_count(model) > 0 &&
        !(schema->targets.fields->categories.count > 2 && glia_model_decision(model, 0).negative);
    const glia_wish wish = decides                                 ? GLIA_WISH_DECISIONS
                           : glia_schema_has_probabilities(schema) ? GLIA_WISH_PROBABILITIES
                           : schema->mirrors                       ? GLIA_WISH_NO_VALUES
                                                                   : GLIA_WISH_VALUES;
    size_t column;
    scene->data = *data;
    scene->data.arena = scene->model.arena;
    scene->has_data = true;
    scene->has_targets =
        is_supervised && glia_match_target(schema, schema->targets.fields, data, &column, NULL);
    scene->predictions = glia_predict(model, data, wish, error);
    scene->cells =
        glia_allocate(&scene->arena, glia_max(schema->inputs.features, schema->targets.columns),
                      sizeof(double), error);
    if (!scene->predictions || !scene->cells ||
        !glia_bind(&scene->inputs, &scene->arena, schema, &schema->inputs, data, GLIA_QUIET,
                   error) ||
        (scene->has_targets && !glia_bind(&scene->targets, &scene->arena, schema, &schema->targets,
                                          data, GLIA_NOTE_UNKNOWN, error)))
        return false;
    scene->has_targets = scene->has_targets && has_some_target(scene);
    if (is_supervised && !scene->has_targets)
        glia_note(data->arena.context, "%s has no targets, so nothing is scored", data->name);
    if (is_supervised ? !scene->has_targets
                      : schema->task == GLIA_TASK_RECONSTRUCTION && !schema->mirrors)
        return true;
    scene->scores = glia_model_evaluate(&scene->model, &scene->data, error);
    return scene->scores != NULL;
}

bool glia_scene_open(glia_scene *scene, const glia_model *model, const glia_data *data,
                     glia_error *error) {
    *scene = (glia_scene){.arena.context = model->arena.context, .model = *model};
    scene->out = (glia_writer){.out.arena = &scene->arena, .error = error};
    scene->model.arena = (glia_arena){.context = &scene->quiet.whole};
    return glia_quiet_start(&scene->quiet, &scene->arena, error) &&
           (!data || take_data(scene, model, data, error));
}

void glia_scene_close(glia_scene *scene) {
    glia_scores_free(scene->scores);
    glia_predictions_free(scene->predictions);
    glia_quiet_stop(&scene->quiet);
    glia_arena_free(&scene->arena);
}

void *glia_scene_room(glia_scene *scene, size_t count, size_t size) {
    void *room =
        scene->out.failed ? NULL : glia_allocate(&scene->arena, count, size, scene->out.error);
    scene->out.failed = !room;
    return room;
}

const char *glia_scene_text(glia_scene *scene, const char *format, ...) {
    enum { SIZE = 400 };
    char *text = glia_scene_room(scene, SIZE, 1);
    va_list arguments;
    va_start(arguments, format);
    if (text)
        glia_vformat(text, SIZE, format, arguments);
    va_end(arguments);
    return text ? text : "";
}

const char *glia_scene_title(glia_scene *scene, const char *usual) {
    if (scene->title || scene->model.schema.targets.columns == 1)
        return scene->title ? scene->title : usual;
    return glia_scene_text(scene, "%s: %s", usual, glia_target_name(scene, scene->target));
}

const char *glia_input_name(glia_scene *scene, size_t column) {
    const char *name = glia_model_input(&scene->model, column).name;
    return name ? name : glia_scene_text(scene, "input %zu", column + 1);
}

const char *glia_target_name(glia_scene *scene, size_t column) {
    const char *name = glia_model_target(&scene->model, column).name;
    return name ? name
           : scene->model.schema.targets.columns > 1
               ? glia_scene_text(scene, "target %zu", column + 1)
               : "target";
}

const char *glia_term_name(glia_scene *scene, glia_term term, bool is_target) {
    const char *column = (is_target ? glia_target_name : glia_input_name)(scene, term.column);
    return term.category ? glia_scene_text(scene, "%.150s = %s", column, term.category) : column;
}

const char *glia_class_name(glia_scene *scene, size_t class) {
    const glia_column target = glia_model_target(&scene->model, scene->target);
    const char *own = target.categories[class];
    const size_t length = strlen(own);
    size_t head = length;
    size_t tail = length;
    bool is_long = false;
    for (size_t k = 0; k < target.category_count; k++) {
        const char *other = target.categories[k];
        const size_t end = strlen(other);
        size_t same = 0;
        while (same < head && other[same] == own[same])
            same++;
        head = same;
        for (same = 0;
             same < glia_min(tail, end) && other[end - same - 1] == own[length - same - 1];)
            same++;
        tail = same;
        is_long |= glia_text_width(other) > GLIA_LONGEST_LABEL;
    }
    while (head > 0 && !strchr(" _-/", own[head - 1]))
        head--;
    while (tail > 0 && !strchr(" _-/", own[length - tail]))
        tail--;
    return is_long && head + tail > 0 && head + tail < length
               ? glia_scene_text(scene, "%s%.*s%s", head ? "…" : "",
                                 (int)glia_min(length - head - tail, 300), own + head,
                                 tail ? "…" : "")
               : own;
}

double glia_scene_actual(const glia_scene *scene, size_t row) {
    if (!scene->has_targets)
        return NAN;
    glia_binding_read(&scene->targets, row, scene->cells);
    const double cell = scene->cells[scene->target];
    return scene->model.schema.task == GLIA_TASK_CLASSIFICATION && cell < 0 ? (double)NAN : cell;
}

const glia_scores *glia_scene_scores(const glia_scene *scene) {
    return scene->scores->target_count > 1 ? &scene->scores->targets[scene->target] : scene->scores;
}

size_t glia_scene_sample(const glia_scene *scene, size_t i, size_t count) {
    const size_t first = (size_t)((uint64_t)i * scene->data.rows / count);
    const size_t end = (size_t)((uint64_t)(i + 1) * scene->data.rows / count);
    glia_random random = glia_random_stream(0, GLIA_STREAM_SAMPLE, i);
    return first + (size_t)(glia_random_next(&random) % (end - first));
}
