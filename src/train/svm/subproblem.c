#include "train/svm/subproblem.h"

enum { SMALLEST = 128, LARGEST = GLIA_CACHE_BATCH - 2 * GLIA_PANEL };

/* A step costs the size of the set, but a set that holds few of the free variables undoes the work
 * of the last. Between sets all the columns are passed, which for many wide ones is the greater
 * cost. */
static size_t choose_capacity(const glia_active *active, const glia_kernel_problem *problem) {
    const double pass = sqrt((double)active->count * (double)glia_value_work(problem)) / 10;
    return (size_t)fmin(LARGEST, fmax(fmax(SMALLEST, pass), (double)active->free / 2));
}

bool glia_subproblem_new(glia_subproblem *part, glia_arena *arena,
                         const glia_kernel_problem *problem, glia_error *error) {
    const size_t capacity = glia_min(LARGEST, problem->rows * problem->sides);
    const size_t seats = glia_round_up(capacity, GLIA_PANEL) + GLIA_PANEL;
    glia_kernel_problem near = *problem;
    near.rows = seats;
    near.entries =
        glia_min(glia_times(seats, problem->longest),
                 problem->sides * problem->entries + 2 * (size_t)GLIA_PANEL * problem->longest);
    uint32_t *lists = glia_allocate(arena, seats, 5 * sizeof *lists, error);
    float *floats = glia_allocate(arena, seats, 4 * sizeof *floats, error);
    double *doubles = glia_allocate(arena, seats, 2 * sizeof *doubles, error);
    glia_violator *candidates = glia_allocate(arena, seats, sizeof *candidates, error);
    if (!lists || !floats || !doubles || !candidates)
        return false;
    *part = (glia_subproblem){.members = lists,
                              .candidates = candidates,
                              .set = {.scores = floats,
                                      .diagonal = floats + seats,
                                      .rises = floats + 2 * seats,
                                      .falls = floats + 3 * seats,
                                      .betas = doubles,
                                      .limits = doubles + seats},
                              .seated = lists + seats,
                              .rows = lists + 2 * seats,
                              .columns = lists + 3 * seats,
                              .missing = lists + 4 * seats};
    part->set.kernel.data =
        glia_allocate_unset(arena, seats * glia_matrix_stride(seats), sizeof(float), error);
    return part->set.kernel.data && glia_columns_new(&part->near, arena, &near, error);
}

static void enlist(glia_subproblem *part, glia_active *active, size_t variable) {
    part->members[part->count++] = (uint32_t)variable;
    active->states[variable] |= GLIA_CHOSEN;
}

/* The latest members that are free stay, up to half the set, or else it would zigzag. */
static void keep_free_members(glia_subproblem *part, glia_active *active) {
    const size_t before = part->count;
    size_t surplus = 0;
    for (size_t i = 0; i < before; i++)
        surplus += glia_is_free(active->states[part->members[i]]);
    surplus -= glia_min(surplus, part->capacity / 2);
    part->count = 0;
    for (size_t i = 0; i < before; i++) {
        if (!glia_is_free(active->states[part->members[i]]))
            continue;
        if (surplus > 0)
            surplus--;
        else
            enlist(part, active, part->members[i]);
    }
}

static void choose_members(glia_subproblem *part, glia_active *active) {
    const glia_dual *dual = active->dual;
    const size_t lists = dual->has_groups ? 4 : 2;
    if (active->count * dual->sides <= part->capacity) {
        part->count = 0;
        for (size_t i = 0; i < active->count * dual->sides; i++)
            enlist(part, active, active->keys[i / dual->sides] * dual->sides + i % dual->sides);
        return;
    }
    keep_free_members(part, active);
    for (size_t list = 0; list < lists; list++) {
        const size_t found = glia_active_violators(
            active, list / 2, list % 2 ? GLIA_FALLS : GLIA_RISES, part->candidates,
            (part->capacity - part->count) / (lists - list));
        for (size_t k = 0; k < found; k++)
            enlist(part, active, part->candidates[k].variable);
    }
}

static void seat(glia_subproblem *part, const glia_active *active, size_t at, size_t variable,
                 double level) {
    const glia_dual *dual = active->dual;
    const size_t key = variable / dual->sides;
    part->seated[at] = (uint32_t)variable;
    part->rows[at] = dual->rows[key];
    part->columns[at] = active->places[key];
    part->set.scores[at] =
        (float)((dual->aims[variable] - active->sums[part->columns[at]] - level) / part->set.unit);
    part->set.betas[at] = dual->betas[variable];
    part->set.limits[at] = dual->limits[variable];
}

/* Scores are measured from the level and in gaps, so floats hold all the digits that matter. */
static void seat_members(glia_subproblem *part, const glia_active *active) {
    glia_working_set *set = &part->set;
    size_t at = 0;
    set->cut = 0;
    for (size_t group = 0; group <= active->dual->has_groups; group++) {
        const double level = glia_active_level(active, group);
        for (size_t i = 0; i < part->count; i++)
            if (glia_group_of(active->states[part->members[i]]) == group)
                seat(part, active, at++, part->members[i], level);
        for (; at % GLIA_PANEL != 0; at++) {
            seat(part, active, at, part->seated[at - 1], level);
            set->betas[at] = set->limits[at] = 0;
        }
        set->cut = set->cut ? set->cut : at;
    }
    set->kernel = (glia_matrix){set->kernel.data, at, at, glia_matrix_stride(at)};
}

static const float *kept_row(const glia_subproblem *part, const glia_active *active,
                             const glia_cache *cache, size_t at) {
    enum { LEAST_WORK = 64 }; /* Below it, a value is found as fast as it is picked out. */
    return glia_value_work(&cache->columns.problem) < LEAST_WORK
               ? NULL
               : glia_cache_row(cache, part->seated[at] / active->dual->sides);
}

/* The rows that the cache lacks are found at the top of the matrix, and then moved down. */
static void fill_kernel(glia_subproblem *part, const glia_active *active, const glia_cache *cache) {
    const glia_matrix kernel = part->set.kernel;
    size_t missing = 0;
    part->usual_value = 0;
    for (size_t at = 0; at < kernel.rows; at++)
        if (!kept_row(part, active, cache, at))
            part->missing[missing++] = part->rows[at];
    if (missing > 0) {
        part->near.vectors.subtracts = cache->columns.vectors.subtracts;
        glia_columns_load(&part->near, part->rows, kernel.rows);
        glia_columns_find(&part->near, part->missing, glia_matrix_rows(kernel, 0, missing));
    }
    for (size_t at = kernel.rows; at-- > 0;) {
        const float *kept = missing > at ? NULL : kept_row(part, active, cache, at);
        float *row = glia_matrix_row(kernel, at);
        if (!kept && --missing < at)
            memcpy(row, glia_matrix_row(kernel, missing), kernel.columns * sizeof *row);
        for (size_t k = 0; kept && k < kernel.columns; k++)
            row[k] = kept[part->columns[k]];
        part->set.diagonal[at] = row[at];
        part->usual_value += fabs((double)row[at]) / (double)kernel.rows;
    }
}

static void list_moves(const glia_subproblem *part, glia_active *active, glia_moves *moves) {
    glia_dual *dual = active->dual;
    moves->count = 0;
    for (size_t at = 0; at < part->set.kernel.rows; at++) {
        const size_t variable = part->seated[at];
        const double length = part->set.betas[at] - dual->betas[variable];
        if (part->set.limits[at] != 0 && length != 0) {
            active->square += length * (2 * dual->betas[variable] + length);
            dual->betas[variable] = part->set.betas[at];
            moves->keys[moves->count] = (uint32_t)(variable / dual->sides);
            moves->lengths[moves->count++] = length;
        }
        active->free -= glia_is_free(active->states[variable]);
        active->states[variable] = glia_state_of(dual, variable);
        active->free += glia_is_free(active->states[variable]);
    }
}

size_t glia_subproblem_solve(glia_subproblem *part, glia_active *active, const glia_cache *cache,
                             double gap, double tolerance, glia_moves *moves) {
    glia_working_set *set = &part->set;
    part->capacity = choose_capacity(active, &cache->columns.problem);
    choose_members(part, active);
    set->unit = gap;
    seat_members(part, active);
    fill_kernel(part, active, cache);
    set->tolerance = (float)fmax(0.9 * tolerance / gap, 0.05);
    set->least_curvature = (float)(1e-9 * fmax(part->usual_value, 1e-20));
    set->most_steps = 20 * set->kernel.rows;
    const size_t steps = cache->columns.problem.engine->kernels->smo(set);
    list_moves(part, active, moves);
    return steps;
}
