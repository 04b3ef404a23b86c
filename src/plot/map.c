/* A self-organising map on its own grid: the U-matrix, the hits, the groups, and each column. */
#include "plot/scene.h"

#include "layers/map.h"

enum {
    SHADES = 32,
    SIDE = 440,
    PLANE_SIDE = 170,
    LEAST_LABELLED = 19,
    LEAST_HEIGHT = 24,
    MOST_CELLS = 10000,
    MOST_PLANE_CELLS = 30000,
    MOST_PLANES = 48
};

/* A map with too many units is drawn in squares of `step` by `step` of them. */
typedef struct board {
    glia_scene *scene;
    glia_map *map;
    size_t units, step;
    bool has_hexagons;
    double unit, width, height; /* In pixels. */
    double stretch;             /* Downwards, or a long chain would be a hairline. */
    glia_scale_kind kind;       /* Of the values. */
    double *values;             /* One for each unit. */
    uint32_t *looks;            /* The same; UINT32_MAX for none. */
} board;

const char *glia_map_needs(const glia_scene *scene) {
    return glia_model_is_map(&scene->model) ? NULL : "a self-organising map";
}

const char *glia_groups_need(const glia_scene *scene) {
    const glia_network *network = &scene->model.network;
    return !glia_map_needs(scene) && (scene->model.schema.task == GLIA_TASK_CLASSIFICATION ||
                                      glia_map_has_clusters(network->layers, network->parameters))
               ? NULL
               : "a map with clusters or classes";
}

static bool open_board(board *at, glia_scene *scene, double side, size_t most_cells) {
    const glia_grid *grid = &scene->model.network.layers->setting.grid;
    *at = (board){.scene = scene, .units = glia_grid_units(grid), .step = 1};
    while (glia_divide_up(grid->width, at->step) * glia_divide_up(grid->height, at->step) >
           most_cells)
        at->step++;
    at->has_hexagons = grid->is_hexagonal && at->step == 1;
    const double across = (double)grid->width + (at->has_hexagons && grid->height > 1 ? 0.5 : 0);
    const double down =
        at->has_hexagons ? ((double)grid->height + 1.0 / 3) * sqrt(0.75) : (double)grid->height;
    at->unit = fmin(side / 7, side / fmax(across, down));
    at->width = across * at->unit;
    at->stretch = fmax(1, LEAST_HEIGHT / (down * at->unit));
    at->height = down * at->unit * at->stretch;
    at->values = glia_scene_room(scene, at->units, sizeof *at->values);
    at->looks = glia_scene_room(scene, at->units, sizeof *at->looks);
    at->map = at->looks ? glia_model_map(&scene->model, scene->has_data ? &scene->data : NULL,
                                         scene->out.error)
                        : NULL;
    scene->out.failed |= !at->map;
    return at->map != NULL;
}

/* A hexagon's corners are whole numbers where x counts half widths and y quarter heights. */
static void put_cells(const board *at, uint32_t look, const char *colour) {
    glia_writer *out = &at->scene->out;
    const glia_grid *grid = &at->map->grid;
    bool is_open = false;
    for (size_t y = 0; y < grid->height; y += at->step) {
        for (size_t x = 0; x < grid->width; x += at->step) {
            if (at->looks[y * grid->width + x] != look)
                continue;
            if (!is_open)
                glia_put_format(out, "<path fill=\"%s\" vector-effect=\"non-scaling-stroke\" d=\"",
                                colour);
            is_open = true;
            if (at->has_hexagons)
                glia_put_format(out, "M%zu %zul1 1v2l-1 1-1-1v-2z", 2 * x + 1 + y % 2, 3 * y);
            else
                glia_put_format(out, "M%zu %zuh%zuv%zuH%zuz", x, y,
                                glia_min(at->step, grid->width - x),
                                glia_min(at->step, grid->height - y), x);
        }
    }
    glia_put_bytes(out, "\"/>\n", is_open ? 4 : 0);
}

static void put_board(const board *at, double x, double y, bool by_shades) {
    glia_writer *out = &at->scene->out;
    glia_put_format(
        out, "<g class=\"units\" transform=\"translate(%.1f %.1f) scale(%.4f %.4f)\" %s>\n", x, y,
        at->has_hexagons ? at->unit / 2 : at->unit,
        at->stretch * (at->has_hexagons ? at->unit / sqrt(12) : at->unit),
        at->unit >= 9 ? "stroke=\"#fff\" stroke-width=\".8\"" : "shape-rendering=\"crispEdges\"");
    for (uint32_t look = 0; look < (by_shades ? SHADES : GLIA_COLOURS); look++)
        put_cells(
            at, look,
            (by_shades ? glia_shade_of((double)look / (SHADES - 1)) : glia_colour_of(look)).text);
    put_cells(at, UINT32_MAX, "#ddd");
    glia_put_format(out, "</g>\n");
}

/* Unless it would not fit. On a fine grid, only some units may have one. */
static void label_unit(const board *at, size_t unit, const char *text, bool is_dark) {
    const glia_map_unit *own = &at->map->units[unit];
    const size_t width = at->map->grid.width;
    const size_t apart =
        at->unit >= LEAST_LABELLED ? 1 : (size_t)ceil(2 * LEAST_LABELLED / at->unit);
    if (unit % width % apart == apart / 2 && unit / width % apart == apart / 2 &&
        glia_text_width(text) <= at->unit * (double)apart - 2)
        glia_put_label(
            &at->scene->out,
            (glia_label){.x = GLIA_MARGIN + (own->across + 0.5) * at->unit,
                         .y = GLIA_TOP + (own->down + (at->has_hexagons ? 1 / sqrt(3) : 0.5)) *
                                             at->unit * at->stretch,
                         .anchor = GLIA_MIDDLE,
                         .is_white = is_dark},
            text);
}

/* Gathers each square's sum, or its mean, in its first unit, and leaves NaN in the others. */
static void pool_squares(const board *at, bool of_sums) {
    const glia_grid *grid = &at->map->grid;
    for (size_t unit = 0; unit < at->units; unit++) {
        const size_t x = unit % grid->width / at->step * at->step;
        const size_t y = unit / grid->width / at->step * at->step;
        const size_t first = y * grid->width + x;
        const size_t size =
            glia_min(at->step, grid->width - x) * glia_min(at->step, grid->height - y);
        const double part = at->values[unit] / (of_sums ? 1 : (double)size);
        at->values[unit] = NAN;
        at->values[first] = part + (unit == first ? 0 : at->values[first]);
    }
}

static void put_shaded(const board *at, double x, double y, double bar_height) {
    glia_ruler range = glia_ruler_of(NULL);
    range.kind = at->kind;
    pool_squares(at, at->kind == GLIA_COUNTS);
    for (size_t unit = 0; unit < at->units; unit++)
        glia_cover(&range, at->values[unit]);
    glia_pad(&range, 0);
    for (size_t unit = 0; unit < at->units; unit++)
        at->looks[unit] = fabs(at->values[unit]) < 1e300
                              ? (uint32_t)lround((at->values[unit] - range.low) /
                                                 (range.high - range.low) * (SHADES - 1))
                              : UINT32_MAX;
    put_board(at, x, y, true);
    glia_put_shades(&at->scene->out, glia_shade_of, range, x + at->width + 10, y + 6, bar_height);
}

static void paint_units(glia_scene *scene, bool of_hits) {
    board at;
    if (!open_board(&at, scene, SIDE, MOST_CELLS))
        return;
    for (size_t unit = 0; unit < at.units; unit++)
        at.values[unit] = of_hits ? (double)at.map->units[unit].hits : at.map->units[unit].u_height;
    glia_begin_picture(&scene->out, GLIA_MARGIN + at.width + 10 + GLIA_BAR_WIDTH,
                       GLIA_TOP + fmax(at.height, 190) + GLIA_MARGIN,
                       scene->title ? scene->title
                       : of_hits    ? "Hits: the rows nearest to each unit"
                                    : "U-matrix: the distance to the neighbours");
    at.kind = of_hits ? GLIA_COUNTS : GLIA_LINEAR;
    put_shaded(&at, GLIA_MARGIN, GLIA_TOP, 180);
    for (size_t unit = 0; of_hits && unit < at.units; unit++)
        if (at.values[unit] > 0 && at.unit >= LEAST_LABELLED)
            label_unit(&at, unit, glia_format_number(at.values[unit]).text,
                       glia_shade_of((double)at.looks[unit] / (SHADES - 1)).is_dark);
    glia_end_picture(&scene->out);
    glia_map_free(at.map);
}

void glia_paint_u_matrix(glia_scene *scene) {
    paint_units(scene, false);
}

void glia_paint_hits(glia_scene *scene) {
    paint_units(scene, true);
}

static size_t group_of(const board *at, size_t unit, bool of_classes) {
    const glia_map_unit *own = &at->map->units[unit];
    return of_classes ? glia_dictionary_find(&at->scene->model.schema.targets.fields->categories,
                                             glia_span_of(own->label))
                      : own->cluster;
}

/* Colours repeat, so a unit also shows its group's name, or if some name is too long its number. */
void glia_paint_groups(glia_scene *scene) {
    const glia_column target = glia_model_target(&scene->model, 0);
    const glia_grid *grid = &scene->model.network.layers->setting.grid;
    const double wanted =
        (LEAST_LABELLED + 1) * ((double)glia_max(grid->width, grid->height) + 0.5);
    glia_legend legend = {0};
    board at;
    scene->target = 0;
    if (!open_board(&at, scene, fmax(SIDE, fmin(1.6 * SIDE, wanted)), MOST_CELLS))
        return;
    const bool of_classes = scene->model.schema.task == GLIA_TASK_CLASSIFICATION;
    bool has_names = of_classes;
    for (size_t k = 0; k < target.category_count; k++)
        has_names &= glia_text_width(target.categories[k]) <= fmax(LEAST_LABELLED, at.unit) - 2;
    for (size_t k = 0; k < (of_classes ? target.category_count : at.map->clusters); k++)
        glia_add_key(
            &legend, GLIA_MARK_AREA, k,
            k >= GLIA_MOST_KEYS ? ""
            : has_names         ? target.categories[k]
            : of_classes ? glia_scene_text(scene, "%zu: %s", k + 1, glia_class_name(scene, k))
                         : glia_scene_text(scene, "cluster %zu", k),
            of_classes ? NULL : glia_scene_text(scene, "%zu rows", at.map->cluster_rows[k]));
    for (size_t unit = 0; unit < at.units; unit++)
        at.looks[unit] = (uint32_t)(group_of(&at, unit, of_classes) % GLIA_COLOURS);
    glia_begin_picture(&scene->out, 3 * GLIA_MARGIN + at.width + glia_legend_width(&legend),
                       GLIA_TOP + fmax(at.height, glia_legend_height(&legend)) + GLIA_MARGIN,
                       scene->title ? scene->title
                       : of_classes ? "The class of each unit"
                                    : "The cluster of each unit");
    put_board(&at, GLIA_MARGIN, GLIA_TOP, false);
    for (size_t unit = 0; unit < at.units; unit++) {
        const size_t group = group_of(&at, unit, of_classes);
        label_unit(&at, unit,
                   has_names ? at.map->units[unit].label
                             : glia_format_number((double)(group + of_classes)).text,
                   glia_colour_of(group).is_dark);
    }
    glia_put_legend(&scene->out, &legend, 2 * GLIA_MARGIN + at.width, GLIA_TOP);
    glia_end_picture(&scene->out);
    glia_map_free(at.map);
}

void glia_paint_planes(glia_scene *scene) {
    const glia_side *side = &scene->model.schema.inputs;
    const glia_tensor weights = scene->model.network.layers->tensors[GLIA_WEIGHTS];
    const size_t count = glia_min(side->features, MOST_PLANES);
    const size_t columns = glia_min(count, count > 9 ? 4 : 3);
    const glia_term *terms = glia_side_terms(side, &scene->arena, scene->out.error);
    board at;
    scene->out.failed |= !terms;
    if (!terms || !open_board(&at, scene, PLANE_SIDE, MOST_PLANE_CELLS / count))
        return;
    const double width = fmax(at.width, 80) + GLIA_BAR_WIDTH;
    const double height = fmax(at.height, 110) + GLIA_LINE + 18;
    const char *usual = count < side->features
                            ? glia_scene_text(scene, "The first %zu of %zu columns over the map",
                                              count, side->features)
                            : "Each column over the map";
    glia_begin_picture(&scene->out, 2 * GLIA_MARGIN + width * (double)columns,
                       GLIA_TOP + height * (double)glia_divide_up(count, columns),
                       scene->title ? scene->title : usual);
    for (size_t k = 0; k < count; k++) {
        const size_t row = k / columns;
        const double x = GLIA_MARGIN + width * (double)(k % columns);
        const double y = GLIA_TOP + height * (double)row;
        for (size_t unit = 0; unit < at.units; unit++) {
            const double value =
                (double)scene->model.network.parameters[glia_tensor_index(weights, k, unit)];
            at.values[unit] =
                terms[k].category ? value : glia_decoded(side, terms[k].column, value);
        }
        glia_put_label(&scene->out, (glia_label){.x = x, .y = y + 6, .room = width - 14},
                       glia_term_name(scene, terms[k], false));
        at.kind =
            glia_model_input(&scene->model, terms[k].column).is_date ? GLIA_DATES : GLIA_LINEAR;
        put_shaded(&at, x, y + GLIA_LINE + 2, 100);
    }
    glia_end_picture(&scene->out);
    glia_map_free(at.map);
}
