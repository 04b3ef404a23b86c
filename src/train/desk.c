#include "train/desk.h"

#include "layers/map.h"

static bool make_room_for_targets(glia_tray *tray, glia_arena *arena, const glia_network *network,
                                  const glia_options *options, size_t rows, glia_error *error) {
    tray->loss = (glia_loss_job){
        .loss = options->loss,
        .width = (float)(options->loss == GLIA_LOSS_TUBE ? options->tube : options->huber_delta),
        .scale = 1,
        .tie = glia_layer_tie(glia_network_output(network))};
    tray->weights = glia_allocate(arena, rows, sizeof(float), error);
    return tray->weights &&
           glia_matrix_new(&tray->loss.targets, arena, rows,
                           glia_shape_size(glia_network_output(network)->out), error);
}

bool glia_tray_new(glia_tray *tray, glia_arena *arena, const glia_network *network,
                   const glia_options *options, size_t rows, glia_error *error) {
    return glia_matrix_new(&tray->inputs, arena, rows, glia_shape_size(network->layers[0].in),
                           error) &&
           make_room_for_targets(tray, arena, network, options, rows, error);
}

bool glia_desk_new(glia_desk *desk, glia_arena *arena, const glia_engine *engine,
                   const glia_network *network, const glia_options *options, size_t rows,
                   glia_error *error) {
    const bool ok =
        make_room_for_targets(&desk->tray, arena, network, options, rows, error) &&
        glia_pass_new(&desk->pass, arena, engine, network, rows, GLIA_PASS_TRAINS, error);
    desk->engine = engine;
    desk->tray.inputs = desk->pass.input;
    desk->pass.capacity = ok ? rows : 0;
    return ok;
}

glia_matrix glia_desk_forward(glia_desk *desk, glia_batch batch, const glia_random *noise) {
    glia_desk_take_inputs(desk, batch);
    return *glia_pass_forward(&desk->pass, batch.count, glia_loss_takes_sums(desk->tray.loss.loss),
                              noise);
}

/* A map's loss is the squared distance to the winner over 2, and it has no deltas. */
static double score_map(const glia_desk *desk) {
    const glia_matrix out = glia_pass_last(&desk->pass)->out;
    double loss = 0;
    for (size_t row = 0; row < out.rows; row++) {
        const double distance =
            (double)glia_matrix_row(out, row)[out.columns - GLIA_MAP_EXTRAS + GLIA_MAP_DISTANCE];
        loss += distance * distance / 2 *
                (desk->tray.loss.weights ? (double)desk->tray.weights[row] : 1);
    }
    return loss;
}

double glia_desk_score(glia_desk *desk, glia_batch batch, double scale) {
    const glia_kernels *kernels = desk->engine->kernels;
    const glia_layer_pass *last = glia_pass_last(&desk->pass);
    const glia_pointwise function = glia_network_output(desk->pass.network)->function;
    glia_loss_job *job = &desk->tray.loss;
    glia_tray_take_targets(&desk->tray, desk->engine, batch);
    if (desk->pass.network->layers->kind == &glia_map_layer)
        return score_map(desk);
    job->outputs = last->out;
    job->deltas = last->deltas;
    job->scale = (float)scale;
    const double loss = kernels->loss(job);
    if (!last->raw && function.activation != GLIA_ACTIVATION_IDENTITY)
        kernels->derive(function, last->out, last->deltas);
    return loss;
}
