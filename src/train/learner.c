#include "train/learner.h"

/* Longer batches gain no speed and would only take memory. */
enum { MOST_ROWS_AT_ONCE = 512 };

bool glia_learner_start(glia_learner *learner, const glia_model *model, const glia_options *options,
                        glia_error *error) {
    *learner = (glia_learner){.arena.context = model->arena.context,
                              .batch_arena.context = model->arena.context,
                              .model = model,
                              .options = options};
    return glia_engine_start(&learner->engine, &learner->arena, error) &&
           glia_optimizer_new(&learner->optimizer, &learner->arena, &model->network, options,
                              error);
}

void glia_learner_stop(glia_learner *learner) {
    glia_engine_stop(&learner->engine);
    glia_arena_free(&learner->batch_arena);
    glia_arena_free(&learner->arena);
}

static bool reserve_rows(glia_learner *learner, size_t rows, glia_error *error) {
    glia_arena *arena = &learner->batch_arena;
    if (rows <= learner->pass.capacity)
        return true;
    glia_arena_free(arena);
    learner->weights = glia_allocate(arena, rows, sizeof(float), error);
    if (learner->weights &&
        glia_matrix_new(&learner->targets, arena, rows, learner->model->schema.targets.features,
                        error) &&
        glia_pass_new(&learner->pass, arena, &learner->engine, &learner->model->network, rows,
                      GLIA_PASS_TRAINS, error))
        return true;
    learner->pass.capacity = 0;
    return false;
}

static bool reserve_gradient(glia_learner *learner, glia_error *error) {
    if (!learner->gradient)
        learner->gradient =
            glia_network_new_array(&learner->model->network, &learner->arena, error);
    return learner->gradient != NULL;
}

bool glia_learner_prepare(glia_learner *learner, size_t rows, glia_error *error) {
    if (rows <= learner->pass.capacity)
        return true;
    const size_t part =
        glia_pass_affordable_rows(&learner->model->network, glia_min(rows, MOST_ROWS_AT_ONCE));
    return reserve_rows(learner, part, error) && (part == rows || reserve_gradient(learner, error));
}

bool glia_learner_prepare_whole(glia_learner *learner, size_t rows, glia_error *error) {
    return reserve_rows(learner, rows, error) && reserve_gradient(learner, error);
}

static bool takes_logits(const glia_learner *learner) {
    const glia_loss loss = learner->options->loss;
    return loss == GLIA_LOSS_BINARY || loss == GLIA_LOSS_CATEGORICAL;
}

glia_matrix glia_learner_forward(glia_learner *learner, const glia_examples *examples, size_t first,
                                 size_t count, bool training) {
    const glia_random noise =
        glia_random_stream(learner->options->seed, GLIA_STREAM_NOISE, learner->passes);
    learner->passes += training;
    const glia_matrix input = glia_pass_input(&learner->pass, count);
    glia_encode(&learner->engine, &examples->inputs,
                &(glia_rows){examples->input_floats, examples->rows, first}, &input);
    return *glia_pass_forward(&learner->pass, count, takes_logits(learner),
                              training ? &noise : NULL);
}

double glia_learner_score(glia_learner *learner, const glia_examples *examples, size_t first,
                          double scale) {
    const glia_kernels *kernels = learner->engine.kernels;
    const glia_layer_pass *last = glia_pass_last(&learner->pass);
    const glia_pointwise function = glia_network_output(&learner->model->network)->function;
    const glia_loss_job job = {.loss = learner->options->loss,
                               .huber_delta = (float)learner->options->huber_delta,
                               .outputs = last->out,
                               .targets = glia_matrix_rows(learner->targets, 0, last->out.rows),
                               .deltas = last->deltas,
                               .weights = examples->weights ? learner->weights : NULL,
                               .scale = (float)scale};
    glia_encode(&learner->engine, &examples->targets,
                &(glia_rows){examples->target_floats, examples->rows, first}, &job.targets);
    for (size_t i = 0; examples->weights && i < job.targets.rows; i++)
        learner->weights[i] = examples->weights[examples->rows[first + i]];
    const double loss = kernels->loss(&job);
    if (!last->raw && function.activation != GLIA_IDENTITY)
        kernels->derive(function, last->out, last->deltas);
    return loss;
}

void glia_learner_gather(glia_learner *learner) {
    const glia_update update = {.gradient = learner->gradient};
    glia_pass_backward(&learner->pass, &update);
    learner->has_gathered = true;
}

static void clear_gradient(glia_learner *learner) {
    if (learner->has_gathered)
        memset(learner->gradient, 0, learner->model->network.size * sizeof(float));
    learner->has_gathered = false;
}

void glia_learner_step(glia_learner *learner, double rate) {
    const glia_network *network = &learner->model->network;
    const glia_step whole = glia_optimizer_advance(&learner->optimizer, learner->options, rate);
    for (size_t i = 0; i < network->layer_count; i++) {
        for (size_t role = 0; role < GLIA_TENSOR_ROLES; role++) {
            const glia_tensor tensor = network->layers[i].tensors[role];
            const glia_step step = glia_step_for(&whole, &tensor, role == GLIA_WEIGHTS);
            learner->engine.kernels->step(&step, network->parameters + tensor.offset,
                                          learner->gradient + tensor.offset,
                                          glia_tensor_size(tensor));
        }
    }
    clear_gradient(learner);
}

double glia_learner_learn(glia_learner *learner, const glia_examples *examples, size_t first,
                          size_t count, double rate) {
    const size_t capacity = learner->pass.capacity;
    const bool fused = count <= capacity && !learner->has_gathered;
    double loss = 0;
    for (size_t done = 0; done < count; done += capacity) {
        glia_learner_forward(learner, examples, first + done, glia_min(capacity, count - done),
                             true);
        loss += glia_learner_score(learner, examples, first + done, 1 / (double)count);
        if (!isfinite(loss)) {
            clear_gradient(learner);
            return loss;
        }
        if (!fused)
            glia_learner_gather(learner);
    }
    if (fused) {
        const glia_update update = {
            NULL, glia_optimizer_advance(&learner->optimizer, learner->options, rate)};
        glia_pass_backward(&learner->pass, &update);
    } else {
        glia_learner_step(learner, rate);
    }
    return loss;
}

double glia_learner_measure(glia_learner *learner, const glia_examples *examples, size_t first,
                            size_t count) {
    const size_t capacity = learner->pass.capacity;
    double loss = 0;
    for (size_t done = 0; done < count; done += capacity) {
        glia_learner_forward(learner, examples, first + done, glia_min(capacity, count - done),
                             false);
        loss += glia_learner_score(learner, examples, first + done, 1);
    }
    return loss;
}
