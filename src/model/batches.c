#include "model/batches.h"

#include "data/sparse.h"
#include "tensor/csr.h"

/* A small network stays in the cache, and so do its short batches. The weights of a large one
 * come from afar for every batch, so its batches are long, until their own numbers take more room.
 */
enum { SMALL_NETWORK = 1 << 17, SHORT_BATCH = 64, LONG_BATCH = 256 };

/* With this many rows, reading the weights takes a thread little time beside using them. */
enum { LEAST_OWN_ROWS = 32 };

typedef struct batch_job {
    glia_batches *batches;
    const glia_binding *inputs;
    const float *floats;
    size_t rows, count;
    glia_consumer *consume;
    void *user;
} batch_job;

/* Threads take whole batches if there are enough to go round, or if the layers are too small to
 * share, or start with a search that cannot be shared. Otherwise they share each product. */
static size_t batch_threads(const glia_engine *engine, const glia_network *network, size_t rows,
                            size_t capacity) {
    const size_t threads = glia_engine_threads_for(engine, glia_times(rows, network->work));
    const bool enough = network->size <= SMALL_NETWORK ||
                        network->layers->kind == &glia_map_layer ||
                        network->layers->kind == &glia_sparse_kernel_layer ||
                        rows / glia_min(4 * capacity, LEAST_OWN_ROWS) >= threads;
    return enough && threads > 1 ? glia_pool_threads(engine->pool) : 1;
}

static size_t batch_rows(const glia_network *network) {
    const size_t even = glia_round_up(2 * network->size / glia_pass_row_floats(network), 12);
    return network->work <= SMALL_NETWORK ? SHORT_BATCH : glia_max(12, glia_min(even, LONG_BATCH));
}

bool glia_batches_new(glia_batches *batches, glia_arena *arena, const glia_engine *engine,
                      const glia_model *model, const glia_binding *inputs, glia_error *error) {
    const size_t most_rows = inputs ? inputs->rows : SIZE_MAX;
    glia_network *network = &batches->network;
    *batches = (glia_batches){
        .model = model, .network = model->network, .engine = engine, .inner = *engine};
    network->is_fed_sparsely =
        inputs && network->layers->takes_sparse && glia_binding_stays_sparse(inputs);
    if (network->is_fed_sparsely && !glia_encode_sparsely(inputs, &batches->sparse, arena, error))
        return false;
    const size_t capacity =
        glia_pass_affordable_rows(network, glia_min(most_rows, batch_rows(network)));
    const size_t count = batch_threads(engine, network, most_rows, capacity);
    glia_pass *passes = glia_allocate(arena, count, sizeof *passes, error);
    for (size_t i = 0; passes && i < count; i++)
        if (!glia_pass_new(&passes[i], arena, &batches->inner, network, capacity,
                           GLIA_PASS_PREDICTS, error))
            return false;
    batches->passes = passes;
    return passes != NULL;
}

static void decide(const glia_batches *batches, glia_pass *pass, size_t first, size_t rows) {
    const glia_matrix *values = glia_pass_decide(pass, rows);
    glia_matrix_read(*values, batches->decisions + first * values->columns);
    if (!glia_model_decodes_sums(batches->model))
        batches->engine->kernels->activate(glia_network_output(pass->network)->function,
                                           glia_pass_last(pass)->out);
}

static void run_batch(void *argument, size_t task, size_t thread) {
    const batch_job *job = argument;
    glia_pass *pass = &job->batches->passes[thread];
    const size_t longer = job->rows % job->count;
    const size_t first = task * (job->rows / job->count) + glia_min(task, longer);
    const size_t rows = job->rows / job->count + (task < longer);
    const glia_matrix input = glia_pass_input(pass, rows);
    if (job->batches->sparse.starts)
        pass->steps->sparse = glia_csr_rows(job->batches->sparse, NULL, first, rows);
    else
        glia_encode(&job->batches->inner, job->inputs, &(glia_rows){job->floats, NULL, first},
                    &input);
    if (job->batches->decisions)
        decide(job->batches, pass, first, rows);
    else
        glia_pass_forward(pass, rows, glia_model_decodes_sums(job->batches->model), NULL);
    job->consume(job->user, first, glia_pass_last(pass)->out);
}

void glia_batches_run(glia_batches *batches, const glia_binding *inputs, const float *floats,
                      size_t rows, glia_consumer *consume, void *user) {
    if (rows == 0)
        return;
    const size_t capacity = batches->passes[0].capacity;
    const size_t threads = batch_threads(batches->engine, &batches->model->network, rows, capacity);
    batches->inner.pool = threads > 1 ? NULL : batches->engine->pool;
    /* Even batches, as many for each thread. A single row would take other kernels, and so its
     * last bits would depend on the threads. */
    const size_t fewest = glia_divide_up(rows, capacity);
    const size_t count = glia_max(fewest, glia_min(glia_round_up(fewest, threads), rows / 2));
    glia_pool_run(threads > 1 ? batches->engine->pool : NULL, count, run_batch,
                  &(batch_job){batches, inputs, floats, rows, count, consume, user});
}
