#include "train/svm/smo.h"

#include "train/svm/subproblem.h"

struct glia_smo {
    glia_active active;
    glia_cache cache;
    glia_subproblem part;
    glia_moves moves;
    size_t usual_floats;
    uint32_t *rows; /* Room for a list of the data's rows. */
    bool is_loaded; /* The cache's columns are the active rows. */
    double *known;  /* The coefficients that the dual's sums stand for. */
    double rent;    /* The work on each column since the rows last changed. */
    glia_pulse pulse;
    double fraction;
    bool goes_on;
};

glia_smo *glia_smo_new(glia_arena *arena, const glia_kernel_problem *problem, size_t cache_bytes,
                       size_t usual_bytes, glia_error *error) {
    const size_t rows = problem->rows;
    glia_smo *smo = glia_allocate(arena, 1, sizeof *smo, error);
    if (!smo)
        return NULL;
    glia_active *active = &smo->active;
    smo->usual_floats = usual_bytes / sizeof(float);
    active->states = glia_allocate(arena, rows, problem->sides, error);
    active->keys = glia_allocate(arena, rows, sizeof(uint32_t), error);
    active->places = glia_allocate(arena, rows, sizeof(uint32_t), error);
    active->sums = glia_allocate(arena, glia_round_up(rows, GLIA_PANEL), sizeof(double), error);
    smo->rows = glia_allocate(arena, rows, sizeof(uint32_t), error);
    smo->known = glia_allocate(arena, rows, sizeof(double), error);
    const bool ok = active->states && active->keys && active->places && active->sums && smo->rows &&
                    smo->known && glia_cache_new(&smo->cache, arena, problem, cache_bytes, error) &&
                    glia_subproblem_new(&smo->part, arena, problem, error);
    return ok ? smo : NULL;
}

static double value_work(const glia_smo *smo) {
    return (double)glia_value_work(&smo->cache.columns.problem);
}

static void load(glia_smo *smo) {
    const glia_active *active = &smo->active;
    for (size_t place = 0; !smo->is_loaded && place < active->count; place++)
        smo->rows[place] = active->dual->rows[active->keys[place]];
    if (!smo->is_loaded)
        glia_cache_load(&smo->cache, smo->rows, active->count);
    smo->is_loaded = true;
}

static void apply_moves(glia_smo *smo, bool keeps) {
    glia_moves *moves = &smo->moves;
    glia_cache_add(&smo->cache, moves->keys, moves->lengths, moves->count, keeps, smo->active.sums);
    smo->goes_on &= smo->pulse.beat(smo->pulse.user,
                                    (double)(moves->count * smo->active.count) * value_work(smo),
                                    smo->fraction);
}

/* Brings the active rows' sums up from the known coefficients to the present ones. */
static void catch_up(glia_smo *smo, bool keeps) {
    const glia_dual *dual = smo->active.dual;
    glia_moves *moves = &smo->moves;
    load(smo);
    for (size_t key = 0; key < dual->count && smo->goes_on;) {
        for (moves->count = 0; key < dual->count && moves->count < GLIA_CACHE_BATCH; key++) {
            moves->keys[moves->count] = (uint32_t)key;
            moves->lengths[moves->count] = glia_dual_coefficient(dual, key) - smo->known[key];
            moves->count += moves->lengths[moves->count] != 0;
        }
        apply_moves(smo, keeps);
    }
}

static void activate(glia_active *active, size_t key, double sum) {
    active->keys[active->count] = (uint32_t)key;
    active->sums[active->count] = sum;
    active->places[key] = (uint32_t)active->count++;
}

static void activate_all(glia_active *active) {
    active->count = 0;
    for (size_t key = 0; key < active->dual->count; key++)
        activate(active, key, active->dual->sums[key]);
}

static void store_sums(const glia_active *active) {
    for (size_t place = 0; place < active->count; place++)
        active->dual->sums[active->keys[place]] = active->sums[place];
}

static void shrink(glia_smo *smo) {
    glia_active *active = &smo->active;
    const glia_dual *dual = active->dual;
    const size_t before = active->count;
    size_t idle = 0;
    for (size_t place = 0; place < before; place++)
        idle += glia_active_is_idle(active, place);
    if ((double)idle < (double)before * 0.3)
        return;
    if (before == dual->count) {
        store_sums(active);
        for (size_t key = 0; key < dual->count; key++)
            smo->known[key] = glia_dual_coefficient(dual, key);
    }
    active->count = 0;
    for (size_t place = 0; place < before; place++) {
        const size_t key = active->keys[place];
        active->places[key] = UINT32_MAX;
        if (!glia_active_is_idle(active, place))
            activate(active, key, active->sums[place]);
    }
    smo->is_loaded = false;
    smo->rent = 0;
}

static void unshrink(glia_smo *smo) {
    glia_active *active = &smo->active;
    store_sums(active);
    active->count = 0;
    for (size_t key = 0; key < active->dual->count; key++)
        if (active->places[key] == UINT32_MAX)
            activate(active, key, active->dual->sums[key]);
    smo->is_loaded = false;
    catch_up(smo, false);
    store_sums(active);
    activate_all(active);
    smo->is_loaded = false;
}

/* Shrinking empties the cache and ends in a catching up, and for both the rows of the free
 * variables must be found again. It waits until the idle columns have cost as much. */
static bool is_time_to_shrink(glia_smo *smo) {
    enum { WORK_PER_TERM = 12 };
    const glia_active *active = &smo->active;
    const size_t free = active->free;
    const double kept =
        fmin(1, (double)smo->usual_floats / (double)active->count / (double)(free + 1));
    smo->rent += (double)smo->moves.count * (WORK_PER_TERM + (1 - kept) * value_work(smo));
    return active->count * active->dual->sides > smo->part.capacity &&
           smo->rent > 2 * (double)free * value_work(smo);
}

static double noise_of(const glia_smo *smo) {
    return 3e-8 * smo->part.usual_value * sqrt(fabs(smo->active.square));
}

/* A nu-SVC's decisions are divided by the radius, so its gap must be that much smaller. */
static double tolerance_of(const glia_smo *smo) {
    const glia_active *active = &smo->active;
    const glia_dual *dual = active->dual;
    if (!dual->has_groups || dual->sides > 1)
        return dual->tolerance;
    const double radius = (glia_active_level(active, 1) - glia_active_level(active, 0)) / 2;
    return fmin(dual->tolerance, fmax(dual->tolerance * fmax(radius, 1e-3), 10 * noise_of(smo)));
}

static void start(glia_smo *smo, glia_dual *dual, bool is_again) {
    glia_active *active = &smo->active;
    active->dual = dual;
    smo->cache.rows = dual->rows;
    smo->is_loaded &= is_again;
    smo->part.count = active->free = 0;
    smo->part.usual_value = active->square = smo->rent = smo->fraction = 0;
    smo->goes_on = true;
    memset(dual->sums, 0, dual->count * sizeof *dual->sums);
    memset(smo->known, 0, dual->count * sizeof *smo->known);
    for (size_t v = 0; v < dual->count * dual->sides; v++) {
        active->states[v] = glia_state_of(dual, v);
        active->free += glia_is_free(active->states[v]);
        active->square += dual->betas[v] * dual->betas[v];
    }
    activate_all(active);
    load(smo);
    glia_vectors *vectors = &smo->cache.columns.vectors;
    vectors->subtracts = !vectors->sparse.list && glia_vectors_would_cancel(vectors);
    catch_up(smo, true);
    smo->moves.count = smo->part.capacity = 0;
}

/* Returns whether the active rows have reached their optimum. */
static bool optimise(glia_smo *smo, size_t *steps, double first_gap) {
    glia_active *active = &smo->active;
    for (;;) {
        const double gap = glia_active_survey(active);
        const double tolerance = tolerance_of(smo);
        if (gap <= tolerance || !isfinite(gap) || !smo->goes_on ||
            *steps >= active->dual->most_steps)
            return gap <= tolerance && smo->goes_on;
        smo->fraction = fmax(smo->fraction, glia_gap_fraction(first_gap, gap, tolerance));
        if (!smo->is_loaded || is_time_to_shrink(smo))
            shrink(smo);
        load(smo);
        const size_t taken =
            glia_subproblem_solve(&smo->part, active, &smo->cache, gap, tolerance, &smo->moves);
        *steps += taken;
        if (smo->moves.count == 0)
            return false;
        apply_moves(smo, true);
    }
}

void glia_smo_solve(glia_smo *smo, glia_dual *dual, bool is_again, glia_pulse pulse) {
    glia_active *active = &smo->active;
    size_t steps = 0;
    smo->pulse = pulse;
    start(smo, dual, is_again);
    const double first_gap = glia_active_survey(active);
    bool is_whole = false;
    do {
        dual->has_converged = optimise(smo, &steps, first_gap);
        is_whole = active->count == dual->count;
        glia_active_conclude(active);
        if (!is_whole)
            unshrink(smo);
    } while (dual->has_converged && !is_whole);
    store_sums(active);
    dual->noise = noise_of(smo);
}
