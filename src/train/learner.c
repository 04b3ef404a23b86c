#include "train/learner.h"

/* Longer batches gain no speed and would only take memory. */
enum { MOST_ROWS_AT_ONCE = 512 };

bool glia_learner_start(glia_learner *learner, const glia_model *model, const glia_options *options,
                        glia_error *error) {
    const glia_arena empty = {.context = model->arena.context};
    *learner = (glia_learner){.arena = empty,
                              .desk_arena = empty,
                              .shard_arena = empty,
                              .model = model,
                              .options = options};
    return glia_engine_start(&learner->engine, &learner->arena, error) &&
           glia_optimizer_new(&learner->optimizer, &learner->arena, &model->network, options,
                              error);
}

void glia_learner_stop(glia_learner *learner) {
    glia_engine_stop(&learner->engine);
    glia_arena_free(&learner->shard_arena);
    glia_arena_free(&learner->desk_arena);
    glia_arena_free(&learner->arena);
}

bool glia_learner_prepare_online(glia_learner *learner, size_t rows, glia_error *error) {
    return glia_online_new(&learner->online, &learner->arena, &learner->engine, learner->model,
                           learner->options, &learner->optimizer, rows, error);
}

static bool reserve_rows(glia_learner *learner, size_t rows, glia_error *error) {
    if (rows <= learner->desk.pass.capacity)
        return true;
    glia_arena_free(&learner->desk_arena);
    return glia_desk_new(&learner->desk, &learner->desk_arena, &learner->engine,
                         &learner->model->network, learner->options, rows, error);
}

static bool reserve_gradient(glia_learner *learner, glia_error *error) {
    if (!learner->gradient)
        learner->gradient =
            glia_network_new_array(&learner->model->network, &learner->arena, error);
    return learner->gradient != NULL;
}

bool glia_learner_prepare_lazy(glia_learner *learner, const glia_examples *examples, size_t batch,
                               glia_error *error) {
    const glia_layer *first = learner->model->network.layers;
    return !glia_layer_learns(first) ||
           glia_lazy_new(&learner->lazy, &learner->arena, first->tensors[GLIA_WEIGHTS], examples,
                         batch, error);
}

bool glia_learner_prepare_shards(glia_learner *learner, size_t rows, glia_error *error) {
    if (rows <= learner->sharded_rows)
        return true;
    glia_arena_free(&learner->shard_arena);
    const bool ok = reserve_gradient(learner, error) &&
                    glia_shards_new(&learner->shards, &learner->shard_arena, &learner->engine,
                                    &learner->model->network, learner->options, rows, error);
    learner->sharded_rows = ok ? rows : 0;
    return ok;
}

bool glia_learner_prepare(glia_learner *learner, size_t rows, glia_error *error) {
    enum { MEASURED_AT_ONCE = 128 };
    const glia_network *network = &learner->model->network;
    if (rows <= learner->desk.pass.capacity)
        return true;
    if (rows <= glia_pass_affordable_rows(network, MOST_ROWS_AT_ONCE))
        return reserve_rows(learner, rows, error) &&
               ((!learner->optimizer.trail && !network->is_fed_sparsely) ||
                reserve_gradient(learner, error));
    return reserve_rows(learner, glia_pass_affordable_rows(network, MEASURED_AT_ONCE), error) &&
           glia_learner_prepare_shards(learner, rows, error);
}

bool glia_learner_prepare_whole(glia_learner *learner, size_t rows, glia_error *error) {
    return reserve_rows(learner, rows, error) && reserve_gradient(learner, error);
}

static glia_random next_noise(glia_learner *learner) {
    return glia_random_stream(learner->options->seed, GLIA_STREAM_NOISE, learner->passes++);
}

glia_matrix glia_learner_forward(glia_learner *learner, glia_batch batch) {
    const glia_random noise = next_noise(learner);
    return glia_desk_forward(&learner->desk, batch, &noise);
}

void glia_learner_gather(glia_learner *learner) {
    const glia_update update = {.gradient = learner->gradient};
    glia_pass_backward(&learner->desk.pass, &update);
    learner->has_gathered = true;
}

double glia_learner_gather_rows(glia_learner *learner, glia_batch batch) {
    learner->has_gathered = true;
    return glia_shards_gather(&learner->shards, batch, next_noise(learner), learner->gradient);
}

void glia_learner_clear_gradient(glia_learner *learner) {
    const size_t skipped = learner->lazy.rarities ? glia_tensor_size(learner->lazy.weights) : 0;
    glia_lazy_clear(&learner->lazy, learner->gradient);
    if (learner->has_gathered)
        memset(learner->gradient + skipped, 0,
               (learner->model->network.size - skipped) * sizeof(float));
    learner->has_gathered = false;
}

static void step_array(const glia_learner *learner, const glia_step *whole, float *flat) {
    const glia_network *network = &learner->model->network;
    for (const glia_layer *layer = network->layers; layer <= glia_network_output(network);
         layer++) {
        for (size_t role = 0; glia_layer_learns(layer) && role < GLIA_FACTS; role++) {
            const glia_tensor tensor = layer->tensors[role];
            const glia_step step =
                glia_step_for(whole, &tensor, role == GLIA_WEIGHTS && !layer->kind->never_decays);
            if (learner->lazy.rarities && layer == network->layers && role == GLIA_WEIGHTS)
                glia_lazy_step(&learner->lazy, learner->engine.kernels, &step, flat,
                               learner->gradient);
            else
                learner->engine.kernels->step(&step, flat + tensor.offset,
                                              learner->gradient + tensor.offset,
                                              glia_tensor_size(tensor));
        }
    }
}

void glia_learner_step(glia_learner *learner, double rate) {
    const glia_step trailing = {.rate = (float)(rate * (double)learner->optimizer.steps),
                                .keep = 1};
    const glia_step step = glia_optimizer_advance(&learner->optimizer, learner->options, rate);
    step_array(learner, &step, learner->model->network.parameters);
    if (learner->optimizer.trail)
        step_array(learner, &trailing, learner->optimizer.trail);
    glia_learner_clear_gradient(learner);
}

double glia_learner_learn(glia_learner *learner, glia_batch batch, double rate) {
    const bool fits = batch.count <= learner->desk.pass.capacity;
    if (learner->lazy.rarities)
        glia_lazy_list(&learner->lazy, glia_batch_csr(batch));
    if (fits)
        glia_learner_forward(learner, batch);
    const double loss = fits ? glia_desk_score(&learner->desk, batch, 1 / (double)batch.count)
                             : glia_learner_gather_rows(learner, batch);
    if (!isfinite(loss)) {
        glia_learner_clear_gradient(learner);
    } else if (fits && !batch.examples->sparse.starts && !learner->has_gathered &&
               !learner->optimizer.trail) {
        const glia_update update = {
            NULL, glia_optimizer_advance(&learner->optimizer, learner->options, rate)};
        glia_pass_backward(&learner->desk.pass, &update);
    } else {
        if (fits)
            glia_learner_gather(learner);
        glia_learner_step(learner, rate);
    }
    return loss;
}

double glia_learner_measure(glia_learner *learner, const glia_examples *examples) {
    glia_desk *desk = &learner->desk;
    double loss = 0;
    for (size_t done = 0; done < examples->count; done += desk->pass.capacity) {
        const glia_batch part = glia_desk_part(desk, glia_whole_batch(examples), done);
        glia_desk_forward(desk, part, NULL);
        loss += glia_desk_score(desk, part, 1);
    }
    return loss;
}
