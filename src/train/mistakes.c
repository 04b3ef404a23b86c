#include "train/mistakes.h"

#include "base/error.h"
#include "data/decode.h"

typedef struct tally {
    size_t rows;
    double weight;
} tally;

static bool is_wrong(const glia_schema *schema, const glia_binding *targets, size_t row,
                     const float *outputs) {
    if (schema->mirrors)
        return glia_reconstruction_error(targets, NULL, row, outputs) > 1e-12;
    for (const glia_run *run = targets->runs; run < targets->runs + targets->run_count; run++)
        if ((double)glia_decode_class(targets->side, run->categorical, outputs) !=
            glia_cell(&run->cells, row, 0))
            return true;
    return false;
}

static tally count_mistakes(glia_loop *loop) {
    const glia_examples *examples = &loop->training->examples;
    const bool raw = glia_model_decodes_sums(loop->training->model);
    glia_desk *desk = &loop->learner.desk;
    tally wrong = {0, 0};
    for (size_t first = 0; first < examples->count; first += desk->pass.capacity) {
        const glia_batch part = glia_desk_part(desk, glia_whole_batch(examples), first);
        glia_desk_take_inputs(desk, part);
        const glia_matrix outputs = *glia_pass_forward(&desk->pass, part.count, raw, NULL);
        for (size_t i = 0; i < part.count; i++) {
            const size_t row = examples->rows[first + i];
            const bool mistaken = is_wrong(&loop->training->model->schema, &examples->targets, row,
                                           glia_matrix_row(outputs, i));
            wrong.rows += mistaken;
            wrong.weight += mistaken * glia_example_weight(examples, first + i);
        }
    }
    return wrong;
}

static void swap_with_best(const glia_loop *loop) {
    const glia_network *network = &loop->training->model->network;
    for (size_t i = 0; i < network->size; i++) {
        const float present = network->parameters[i];
        network->parameters[i] = loop->best[i];
        loop->best[i] = present;
    }
}

static tally count_mistakes_of_best(glia_loop *loop) {
    swap_with_best(loop);
    const tally wrong = count_mistakes(loop);
    swap_with_best(loop);
    return wrong;
}

static bool is(const glia_loop *loop, glia_variant variant) {
    return loop->training->options.variant == variant;
}

void glia_pocket_start(glia_loop *loop) {
    loop->pocket_weight = INFINITY;
    if (is(loop, GLIA_VARIANT_POCKET) && loop->training->resumed.model)
        loop->pocket_weight = count_mistakes_of_best(loop).weight;
    else if (is(loop, GLIA_VARIANT_POCKET))
        glia_pocket_offer(loop);
}

/* Each look costs a pass over the rows, so only up to 512 rows does every step get one. */
size_t glia_pocket_next(const glia_loop *loop) {
    const size_t rows = loop->training->examples.count;
    if (!is(loop, GLIA_VARIANT_POCKET))
        return SIZE_MAX;
    const size_t spacing = glia_divide_up(rows, glia_max(4, (size_t)512 * 512 / rows));
    return glia_min(rows, glia_round_up(loop->position + 1, spacing));
}

void glia_pocket_offer(glia_loop *loop) {
    const glia_network *network = &loop->training->model->network;
    const double weight = count_mistakes(loop).weight;
    if (weight < loop->pocket_weight) {
        loop->pocket_weight = weight;
        memcpy(loop->best, network->parameters, network->size * sizeof(float));
    }
}

static void average(const glia_loop *loop) {
    const glia_network *network = &loop->training->model->network;
    const glia_optimizer_state *optimizer = &loop->learner.optimizer;
    const double steps = fmax(1, (double)optimizer->steps);
    for (size_t i = 0; i < network->size; i++)
        loop->best[i] =
            (float)((double)network->parameters[i] - (double)optimizer->trail[i] / steps);
}

bool glia_average_is_wrong(glia_loop *loop) {
    if (!is(loop, GLIA_VARIANT_AVERAGED))
        return false;
    average(loop);
    return count_mistakes_of_best(loop).rows > 0;
}

/* Only a perceptron and a memory promise to get every row right. */
static void note_mistakes(const glia_training *training) {
    const glia_model *model = training->model;
    const glia_history *history = &model->history;
    if (history->mistakes == 0 || history->stop == GLIA_STOP_CALLBACK)
        return;
    if (strcmp(model->kind, "perceptron") == 0)
        glia_note(model->arena.context,
                  "%s: the perceptron has not separated the rows: after %zu epoch%s it gets %zu of "
                  "%zu wrong; either no plane parts the classes, or it needs more --epochs",
                  training->data->name, history->epoch_count, glia_plural(history->epoch_count),
                  history->mistakes, history->training_rows);
    if (model->schema.mirrors)
        glia_note(model->arena.context,
                  "%s: %zu of the %zu patterns are not recalled even from themselves; they are too "
                  "many or too alike",
                  training->data->name, history->mistakes, history->training_rows);
}

void glia_mistakes_finish(glia_loop *loop) {
    const glia_training *training = loop->training;
    glia_model *model = training->model;
    if (is(loop, GLIA_VARIANT_AVERAGED))
        average(loop);
    if (is(loop, GLIA_VARIANT_AVERAGED) || is(loop, GLIA_VARIANT_POCKET))
        swap_with_best(loop);
    /* A memory has no bias, so that it holds a pattern's negative too. */
    if (model->schema.mirrors && training->options.loss == GLIA_LOSS_HEBB) {
        const glia_tensor biases = glia_network_output(&model->network)->tensors[GLIA_BIASES];
        memset(model->network.parameters + biases.offset, 0,
               glia_tensor_size(biases) * sizeof(float));
    }
    if (glia_is_step(model->schema.output) && model->schema.task != GLIA_TASK_REGRESSION) {
        model->history.mistakes = count_mistakes(loop).rows;
        note_mistakes(training);
    }
}
