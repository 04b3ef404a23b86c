#include "tensor/images.h"

typedef struct sharing {
    glia_image_function *function;
    const void *job;
    size_t rows, shards;
} sharing;

static void run_shard(void *argument, size_t shard, size_t thread) {
    (void)thread;
    const sharing *all = argument;
    for (size_t row = shard * all->rows / all->shards; row < (shard + 1) * all->rows / all->shards;
         row++)
        all->function(all->job, shard, row);
}

void glia_for_each_image(const glia_engine *engine, size_t rows, size_t shards, size_t work,
                         glia_image_function *function, const void *job) {
    sharing all = {function, job, rows, shards};
    glia_pool_run(glia_engine_pool_for(engine, glia_times(rows, work)), shards, run_shard, &all);
}

void glia_add_shards(float *first, size_t count, size_t shards, size_t stride) {
    for (size_t shard = 1; shard < shards; shard++) {
        const float *restrict own = first + shard * stride;
        for (size_t i = 0; i < count; i++)
            first[i] += own[i];
    }
}
