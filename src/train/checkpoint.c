#include "train/checkpoint.h"

#include "base/error.h"
#include "data/sparse.h"
#include "model/file.h"
#include "train/options.h"

#include <zlib.h>

static uLong hash_bytes(uLong hash, const void *bytes, size_t size) {
    return size ? crc32_z(hash, bytes, size) : hash;
}

static uLong hash_binding(uLong hash, const glia_binding *binding, size_t row) {
    const glia_entries entries =
        binding->sparse ? glia_entries_of(binding, row) : (glia_entries){0};
    for (size_t at = entries.first; at < entries.end; at++) {
        const double entry[] = {(double)glia_entry_column(binding, at),
                                glia_entry_cell(binding, at)};
        hash = hash_bytes(hash, entry, sizeof entry);
    }
    for (size_t i = 0; i < binding->run_count; i++) {
        const glia_cells *cells = &binding->runs[i].cells;
        hash = hash_bytes(hash, (const char *)cells->first + row * cells->row_size,
                          cells->columns * glia_cell_size(cells->type));
    }
    return hash;
}

static uLong hash_examples(uLong hash, const glia_examples *examples) {
    for (size_t i = 0; i < examples->count; i++) {
        const size_t row = examples->rows[i];
        hash = hash_binding(hash_binding(hash, &examples->inputs, row), &examples->targets, row);
        if (examples->weights)
            hash = hash_bytes(hash, &examples->weights[row], sizeof(float));
    }
    return hash;
}

/* Tells whether a run is resumed on the rows that it began with. */
static uint64_t fingerprint(const glia_training *training) {
    return hash_examples(hash_examples(0, &training->examples), &training->validation);
}

static void write_state(glia_writer *writer, const void *subject) {
    const glia_loop *loop = subject;
    const glia_optimizer_state *optimizer = &loop->learner.optimizer;
    const float *const arrays[] = {optimizer->first, optimizer->second, loop->best,
                                   optimizer->trail};
    glia_put_size(writer, loop->fingerprint);
    glia_put_size(writer, loop->position);
    glia_put_double(writer, loop->loss_sum);
    glia_put_double(writer, loop->sane_loss);
    glia_put_size(writer, loop->learner.passes);
    glia_put_size(writer, optimizer->steps);
    glia_put_double(writer, optimizer->beta1_power);
    glia_put_double(writer, optimizer->beta2_power);
    for (size_t i = 0; i < GLIA_COUNT(arrays); i++)
        if (arrays[i])
            glia_put_parameters(writer, &loop->training->model->network, arrays[i]);
    if (loop->lbfgs)
        glia_lbfgs_put(writer, loop->lbfgs);
}

static void read_state(glia_reader *reader, glia_loop *loop) {
    glia_optimizer_state *optimizer = &loop->learner.optimizer;
    float *const arrays[] = {optimizer->first, optimizer->second, loop->best, optimizer->trail};
    loop->position = glia_get_size(reader, loop->training->examples.count - 1);
    loop->loss_sum = glia_get_double(reader);
    loop->sane_loss = glia_get_double(reader);
    loop->learner.passes = glia_get_integer(reader, sizeof(uint64_t));
    optimizer->steps = glia_get_integer(reader, sizeof(uint64_t));
    optimizer->beta1_power = glia_get_double(reader);
    optimizer->beta2_power = glia_get_double(reader);
    for (size_t i = 0; i < GLIA_COUNT(arrays); i++)
        if (arrays[i])
            glia_get_parameters(reader, &loop->training->model->network, arrays[i]);
    if (loop->lbfgs)
        glia_lbfgs_get(reader, loop->lbfgs);
}

bool glia_checkpoint_save(glia_loop *loop, glia_error *error) {
    if (loop->fingerprint == 0)
        loop->fingerprint = fingerprint(loop->training);
    return glia_model_write(loop->training->model, loop->training->options.checkpoint, write_state,
                            loop, error);
}

bool glia_checkpoint_open(glia_checkpoint *checkpoint, glia_arena *scratch, glia_options *options,
                          glia_error *error) {
    if (!options->resume)
        return true;
    checkpoint->model = glia_model_read(scratch, options->resume, &checkpoint->state, error);
    if (checkpoint->model && checkpoint->state.failed)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s is a finished model, not a checkpoint; write one with --checkpoint",
                         options->resume);
    return checkpoint->model && glia_options_restore(options, &checkpoint->model->history, error);
}

static bool same_network(const glia_network *a, const glia_network *b) {
    for (size_t i = 0; i < glia_min(a->layer_count, b->layer_count); i++)
        if (strcmp(a->layers[i].text, b->layers[i].text) != 0)
            return false;
    return a->layer_count == b->layer_count && a->size == b->size;
}

bool glia_checkpoint_restore(glia_loop *loop, glia_error *error) {
    const char *path = loop->training->options.resume;
    const glia_model *saved = loop->training->resumed.model;
    glia_model *model = loop->training->model;
    glia_reader *reader = &loop->training->resumed.state;
    loop->fingerprint = fingerprint(loop->training);
    if (glia_get_integer(reader, sizeof(uint64_t)) != loop->fingerprint ||
        strcmp(saved->kind, model->kind) != 0 || !same_network(&saved->network, &model->network))
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s comes from other data or another kind of model; resume with the same "
                         "rows, weights and validation rows",
                         path);
    read_state(reader, loop);
    if (!glia_expect(reader, reader->left == 0))
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s is damaged: the run's state does not fit",
                         path);
    memcpy(model->network.parameters, saved->network.parameters,
           model->network.size * sizeof(float));
    glia_buffer trial = {.arena = &model->history.arena};
    if (!glia_buffer_append(&trial, saved->history.trial,
                            saved->history.trial_count * sizeof(glia_epoch), error))
        return false;
    model->history.trial = (glia_epoch *)(void *)trial.bytes;
    model->history.trial_count = saved->history.trial_count;
    model->history.best_epoch = saved->history.best_epoch;
    return glia_buffer_append(&loop->epochs, saved->history.epochs,
                              saved->history.epoch_count * sizeof(glia_epoch), error);
}
