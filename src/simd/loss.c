/* Softmax and the losses, for a batch. */
#include "simd/losses.h"

INLINE void softmax_rows(size_t vectors, const glia_matrix *values) {
    const size_t columns = values->columns;
    float *x = values->data;
    for (size_t rows = values->rows; rows > 0; rows--, x += values->stride) {
        const vec share =
            1 / exponentiate(vectors, x, largest_logit(vectors, x, columns), x, columns);
        for (size_t i = 0; i < vectors; i++)
            vec_store(x + i * LANES, vec_load(x + i * LANES) * share);
    }
}

/* Each probability is within 3e-7 of the true one. */
void KERNEL(softmax)(const glia_matrix *values) {
    const size_t vectors = (values->columns + LANES - 1) / LANES;
    FOR_LENGTH(vectors, softmax_rows, values);
}

INLINE double score_rows(size_t vectors, const glia_loss_job *job) {
    double sum = 0;
    for (size_t i = 0; i < job->outputs.rows; i++)
        sum += (double)score_row(vectors, job->loss, job, i,
                                 job->outputs.data + i * job->outputs.stride,
                                 job->deltas.data + i * job->deltas.stride);
    return sum;
}

double KERNEL(loss)(const glia_loss_job *job) {
    const size_t vectors = (job->outputs.columns + LANES - 1) / LANES;
    return FOR_LENGTH(vectors, score_rows, job);
}
