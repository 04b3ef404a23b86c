#include "train/landmarks.h"

#include "layers/kernel.h"

void glia_landmarks_spell(char text[GLIA_LAYER_TEXT], glia_kernel_function function,
                          const glia_examples *rows) {
    const glia_csr own = {rows->count, rows->sparse.starts, rows->sparse.indices,
                          rows->sparse.values, rows->rows};
    glia_kernel_layer_spell(text, function, glia_max(2, rows->count),
                            own.starts ? glia_csr_entries(&own) : GLIA_AUTO);
}

static bool store_sparse(glia_postings postings, const glia_examples *rows, glia_arena *scratch,
                         glia_error *error) {
    const glia_csr own = glia_csr_rows(rows->sparse, rows->rows, 0, rows->count);
    glia_posting *spare = glia_allocate(scratch, postings.count, sizeof *spare, error);
    if (spare)
        glia_postings_fill(&postings, &own, spare);
    return spare != NULL;
}

bool glia_landmarks_store(const glia_network *network, const glia_examples *rows,
                          glia_arena *scratch, glia_error *error) {
    const glia_layer *layer = network->layers;
    const glia_vectors vectors = glia_layer_vectors(layer, network->parameters);
    const glia_engine alone = {.kernels = glia_kernels_choose(error)};
    glia_matrix row;
    if (layer->takes_sparse)
        return store_sparse(vectors.sparse, rows, scratch, error);
    if (!alone.kernels || !glia_matrix_new(&row, scratch, 1, vectors.dense.tensor.rows, error))
        return false;
    for (size_t i = 0; i < rows->count; i++) {
        glia_encode(&alone, &rows->inputs, &(glia_rows){NULL, rows->rows, i}, &row);
        glia_tensor_set_column(vectors.dense.tensor, network->parameters, i, row.data);
    }
    layer->kind->settle(layer, network->parameters);
    return true;
}

bool glia_landmarks_sample(const glia_network *network, const glia_examples *examples,
                           uint64_t seed, glia_arena *scratch, glia_error *error) {
    glia_random random = glia_random_stream(seed, GLIA_STREAM_SAMPLE, 0);
    glia_examples sample;
    return network->layers->kind != &glia_kernel_layer ||
           (glia_examples_sample(&sample, scratch, examples, glia_shape_size(network->layers->out),
                                 &random, error) &&
            glia_landmarks_store(network, &sample, scratch, error));
}
