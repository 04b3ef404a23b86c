#include "train/online.h"

/* A tray of this size stays in the second-level cache, and takes long enough to be worth a thread.
 */
enum { TRAY_FLOATS = 1 << 16, FEWEST_TRAY_ROWS = 8 };

/* The kernel takes plain steps through dense layers, of which the first may be fixed. */
static bool suits(const glia_network *network, const glia_options *options,
                  const glia_optimizer_state *optimizer) {
    const glia_layer *last = glia_network_output(network);
    bool all = optimizer->rule == GLIA_RULE_PLAIN && !network->is_fed_sparsely;
    for (const glia_layer *layer = network->layers; layer <= last; layer++)
        all &= (glia_layer_is_pointwise(layer) ||
                (layer == last && glia_loss_takes_sums(options->loss))) &&
               (glia_layer_learns(layer) || layer == network->layers);
    return all;
}

static bool plan_stage(glia_stage *stage, glia_arena *arena, const glia_layer *layer, bool raw,
                       glia_error *error) {
    const glia_tensor weights = layer->tensors[GLIA_WEIGHTS];
    glia_matrix room;
    if (!glia_matrix_new(&room, arena, 2, weights.columns, error))
        return false;
    *stage = (glia_stage){.weights = weights.offset,
                          .biases = layer->tensors[GLIA_BIASES].offset,
                          .inputs = weights.rows,
                          .units = weights.columns,
                          .function =
                              raw ? (glia_pointwise){GLIA_ACTIVATION_IDENTITY, 0} : layer->function,
                          .out = room.data,
                          .deltas = glia_layer_learns(layer) ? glia_matrix_row(room, 1) : NULL};
    return true;
}

static bool make_trays(glia_online *online, glia_arena *arena, const glia_network *network,
                       const glia_options *options, glia_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < online->threads; i++) {
        online->rates[i] = glia_allocate(arena, online->capacity, 2 * sizeof(float), error);
        ok = online->rates[i] &&
             glia_tray_new(&online->trays[i], arena, network, options, online->capacity, error);
    }
    return ok;
}

bool glia_online_new(glia_online *online, glia_arena *arena, const glia_engine *engine,
                     const glia_model *model, const glia_options *options,
                     glia_optimizer_state *optimizer, size_t rows, glia_error *error) {
    const glia_network *network = &model->network;
    const size_t count = network->layer_count;
    const size_t row_floats =
        glia_matrix_stride(glia_shape_size(network->layers[0].in)) +
        glia_matrix_stride(glia_shape_size(glia_network_output(network)->out));
    *online = (glia_online){
        .engine = engine,
        .alone.kernels = engine->kernels,
        .optimizer = optimizer,
        .capacity = glia_min(rows, glia_max(FEWEST_TRAY_ROWS, TRAY_FLOATS / row_floats))};
    /* The weights move from cache to cache with each turn, which pays only if they are few. */
    online->threads = rows > online->capacity && network->size <= TRAY_FLOATS / 2
                          ? glia_min(GLIA_MOST_TRAYS, glia_pool_threads(engine->pool))
                          : 1;
    if (glia_model_is_map(model))
        return make_trays(online, arena, network, options, error);
    if (!suits(network, options, optimizer))
        return true;
    glia_stage *stages = glia_allocate(arena, count, sizeof *stages, error);
    bool ok = stages != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = plan_stage(&stages[i], arena, &network->layers[i],
                        i + 1 == count && glia_loss_takes_sums(options->loss), error);
    ok = ok && make_trays(online, arena, network, options, error);
    online->job = (glia_online_job){.stages = ok ? stages : NULL,
                                    .stage_count = count,
                                    .parameters = network->parameters,
                                    .l2 = (float)glia_optimizer_l2(optimizer, options),
                                    .trail = optimizer->trail};
    online->job.skips_right_rows = count == 1 && model->schema.targets.categories == 2 &&
                                   glia_is_step(model->schema.output) &&
                                   options->loss == GLIA_LOSS_SQUARED && online->job.l2 == 0;
    return ok;
}

typedef struct relay {
    glia_online *online;
    glia_batch rows;
    const glia_timetable *timetable;
    uint64_t first_step;
    atomic_size_t claimed, turn; /* In rows. */
    double loss;
} relay;

static double organise(glia_online *online, size_t tray) {
    const glia_tray *own = &online->trays[tray];
    online->optimizer->steps += own->inputs.rows;
    return glia_mapper_take_rows(online->mapper, own->inputs, online->rates[tray],
                                 online->rates[tray] + online->capacity, own->loss.weights);
}

/* Each thread fills its own tray with the next rows, waits for their turn, and learns from them. */
static void take_turns(void *argument, size_t tray, size_t thread) {
    (void)thread;
    relay *job = argument;
    glia_online *online = job->online;
    for (size_t done;
         (done = atomic_fetch_add(&job->claimed, online->capacity)) < job->rows.count;) {
        const glia_batch part = {job->rows.examples, job->rows.first + done,
                                 glia_min(online->capacity, job->rows.count - done)};
        glia_tray_take_inputs(&online->trays[tray], &online->alone, part);
        glia_tray_take_targets(&online->trays[tray], &online->alone, part);
        glia_timetable_rates(job->timetable, job->first_step + done, online->rates[tray],
                             part.count);
        for (size_t i = 0; online->mapper && i < part.count; i++)
            online->rates[tray][online->capacity + i] = (float)glia_map_radius(
                job->timetable->options,
                (double)(job->first_step + done + i) / job->timetable->steps);
        glia_pool_await(&job->turn, done);
        if (isfinite(job->loss))
            job->loss += online->mapper ? organise(online, tray) : glia_online_take(online, tray);
        atomic_store(&job->turn, done + part.count);
    }
}

double glia_online_learn(glia_online *online, glia_batch rows, const glia_timetable *timetable) {
    relay job = {online, rows, timetable, online->optimizer->steps, 0, 0, 0};
    glia_pool_run(online->engine->pool, rows.count > online->capacity ? online->threads : 1,
                  take_turns, &job);
    return job.loss;
}
