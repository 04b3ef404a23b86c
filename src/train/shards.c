#include "train/shards.h"

/* A small network is fastest on parts that stay in the second-level cache. The weights of a large
 * one come from afar for each part, so its parts are long, and it has no shards. Nor has batch
 * normalisation, whose running values they would all write. */
enum {
    SMALL_NETWORK = 1 << 17,
    CACHED_FLOATS = 1 << 16,
    SHORTEST_PART = 48,
    LONGEST_PART = 512,
    SHORTEST_SHARD = 192
};

static size_t shard_count(size_t rows) {
    size_t count = 1;
    while (count < GLIA_MOST_SHARDS && 2 * count * SHORTEST_SHARD <= rows)
        count *= 2;
    return count;
}

bool glia_shards_new(glia_shards *shards, glia_arena *arena, const glia_engine *engine,
                     const glia_network *network, const glia_options *options, size_t rows,
                     glia_error *error) {
    const bool is_small =
        network->work <= SMALL_NETWORK && !glia_network_has(network, &glia_batchnorm_layer);
    const size_t count = is_small ? shard_count(rows) : 1;
    const size_t threads = count > 1 ? glia_pool_threads(engine->pool) : 1;
    const size_t cached = glia_max(SHORTEST_PART, CACHED_FLOATS / glia_pass_row_floats(network));
    const size_t longest = glia_pass_affordable_rows(
        network, is_small ? glia_min(cached, LONGEST_PART) : LONGEST_PART);
    *shards =
        (glia_shards){engine,
                      {engine->kernels, count > 1 ? NULL : engine->pool, false},
                      glia_allocate(arena, threads, sizeof(glia_desk), error),
                      count,
                      glia_allocate(arena, (count - 1) * network->size, sizeof(float), error)};
    bool ok = shards->desks && shards->gradients;
    for (size_t i = 0; ok && i < threads; i++)
        ok = glia_desk_new(&shards->desks[i], arena, &shards->inner, network, options,
                           glia_min(longest, glia_divide_up(rows, count)), error);
    shards->count = ok ? count : 0;
    return ok;
}

typedef struct gathering {
    const glia_shards *shards;
    glia_batch batch;
    glia_random noise;
    float *gradient;
    size_t count;
    double losses[GLIA_MOST_SHARDS];
} gathering;

/* Batch normalisation would take a short last part for as good a sample as the others. */
static size_t part_length(const glia_desk *desk, size_t rows) {
    const size_t most = desk->pass.capacity;
    return rows > most && glia_network_has(desk->pass.network, &glia_batchnorm_layer)
               ? glia_divide_up(rows, glia_divide_up(rows, most))
               : most;
}

static void gather_shard(void *argument, size_t shard, size_t thread) {
    gathering *job = argument;
    const glia_batch batch = job->batch;
    glia_desk *desk = &job->shards->desks[thread];
    const size_t size = desk->pass.network->size;
    const glia_update update = {.gradient = shard ? job->shards->gradients + (shard - 1) * size
                                                  : job->gradient};
    const size_t length = glia_divide_up(batch.count, job->count);
    const size_t skipped = glia_min(batch.count, shard * length);
    const glia_batch own = {batch.examples, batch.first + skipped,
                            glia_min(length, batch.count - skipped)};
    double loss = 0;
    if (shard > 0)
        memset(update.gradient, 0, size * sizeof(float));
    const size_t longest = part_length(desk, own.count);
    for (size_t done = 0; done < own.count; done += longest) {
        const glia_batch part = {own.examples, own.first + done,
                                 glia_min(longest, own.count - done)};
        const glia_random noise = glia_random_branch(job->noise, part.first);
        glia_desk_forward(desk, part, &noise);
        loss += glia_desk_score(desk, part, 1 / (double)batch.count);
        glia_pass_backward(&desk->pass, &update);
    }
    job->losses[shard] = loss;
}

double glia_shards_gather(glia_shards *shards, glia_batch batch, glia_random noise,
                          float *gradient) {
    const size_t size = shards->desks->pass.network->size;
    gathering job = {
        shards, batch, noise, gradient, glia_min(shards->count, shard_count(batch.count)), {0}};
    glia_pool_run(shards->engine->pool, job.count, gather_shard, &job);
    double loss = job.losses[0];
    for (size_t shard = 1; shard < job.count; shard++) {
        const float *restrict own = shards->gradients + (shard - 1) * size;
        for (size_t i = 0; i < size; i++)
            gradient[i] += own[i];
        loss += job.losses[shard];
    }
    return loss;
}
