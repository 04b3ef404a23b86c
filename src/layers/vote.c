/* From the machines' decision values to a score for each class. "vote:CLASSES" counts the pairs
 * that a class wins, and adds its bias, which breaks ties.
 * "probabilities:CLASSES:one-vs-one|one-vs-rest" takes each value through a sigmoid, with a weight
 * and a bias of its own, and combines them. */
#include "layers/kernel.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/number.h"

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    const bool counts = layer->kind == &glia_vote_layer;
    const bool is_pairwise = counts || !glia_span_is(fields->at[1], "one-vs-rest");
    const size_t machines = glia_shape_size(layer->in);
    uint64_t count = 0;
    if (fields->count != 2U - counts || !fields->is_output ||
        !glia_parse_count(fields->at[0], &count) || count < 2U + counts ||
        count > (is_pairwise ? GLIA_MAX_PAIRED_CLASSES : GLIA_MAX_CLASSES) ||
        machines != (is_pairwise ? glia_pair_count((size_t)count) : count))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "it must be last, and fit the machines");
    const size_t classes = (size_t)count;
    glia_format(layer->text, sizeof layer->text, "%s:%zu%s", layer->kind->name, classes,
                counts        ? ""
                : is_pairwise ? ":one-vs-one"
                              : ":one-vs-rest");
    layer->out = (glia_shape){1, {classes}};
    layer->setting.is_pairwise = is_pairwise;
    layer->tensors[GLIA_BIASES] = (glia_tensor){0, 1, counts ? classes : machines};
    if (counts)
        return true;
    layer->tensors[GLIA_WEIGHTS] = (glia_tensor){0, 1, machines};
    layer->activation = GLIA_ACTIVATION_SOFTMAX;
    layer->scratch = machines;
    layer->workspace = is_pairwise ? classes * (classes + 1) : 0;
    return true;
}

/* A value that has overflowed spoils the scores, and so is noticed. */
static void count_votes(const glia_layer *layer, const glia_layer_pass *pass) {
    const size_t classes = pass->out.columns;
    for (size_t row = 0; row < pass->in.rows; row++) {
        const float *restrict value = glia_matrix_row(pass->in, row);
        float *restrict votes = glia_matrix_row(pass->out, row);
        memcpy(votes, pass->parameters + layer->tensors[GLIA_BIASES].offset,
               classes * sizeof *votes);
        for (size_t i = 0; i < classes; value += classes - ++i) {
            int lost = 0;
            for (size_t j = 0; j < classes - i - 1; j++) {
                votes[i + 1 + j] += (float)(value[j] > 0) + 0 * value[j];
                lost += value[j] > 0;
            }
            votes[i] += (float)(classes - i - 1 - (size_t)lost);
        }
    }
}

/* The matrix of Wu, Lin and Weng's second method (2004). */
static void fill_disagreement(float *q, const float *shares, size_t classes) {
    for (size_t i = 0; i < classes; i++)
        q[i * classes + i] = 0;
    for (size_t i = 0; i < classes; i++) {
        for (size_t j = i + 1; j < classes; j++, shares++) {
            q[i * classes + i] += *shares * *shares;
            q[j * classes + j] += (1 - *shares) * (1 - *shares);
            q[i * classes + j] = q[j * classes + i] = -*shares * (1 - *shares);
        }
    }
}

/* Moves each p in turn to where it gains the most, given pulls = Qp and level = p'Qp. */
static void sweep(float *restrict p, const float *restrict q, float *restrict pulls, float level,
                  size_t classes) {
    float total = 1;
    for (size_t t = 0; t < classes; t++) {
        const float own = q[t * classes + t];
        const float wanted = (level / total - pulls[t]) / own;
        const float move = wanted < 1e-12F - p[t] ? 1e-12F - p[t] : wanted;
        level += move * (move * own + 2 * pulls[t]);
        p[t] += move;
        total += move;
        for (size_t k = 0; k < classes; k++)
            pulls[k] += move * q[t * classes + k];
    }
    for (size_t k = 0; k < classes; k++)
        p[k] = fabsf(p[k] / total);
}

/* Their iteration for the p that adds up to 1 and has the least p'Qp. It is scaled once a round. */
static void couple(float *restrict p, const float *restrict q, float *restrict pulls,
                   size_t classes) {
    for (size_t k = 0; k < classes; k++)
        p[k] = 1 / (float)classes;
    for (size_t round = 0; round < 100 + classes; round++) {
        float level = 0;
        float worst = 0;
        memset(pulls, 0, classes * sizeof *pulls);
        for (size_t t = 0; t < classes; t++)
            for (size_t k = 0; k < classes; k++)
                pulls[k] += p[t] * q[t * classes + k];
        for (size_t k = 0; k < classes; k++)
            level += p[k] * pulls[k];
        for (size_t k = 0; k < classes; k++)
            worst = fabsf(pulls[k] - level) > worst ? fabsf(pulls[k] - level) : worst;
        if (worst < GLIA_COUPLING_TOLERANCE / (float)classes)
            return;
        sweep(p, q, pulls, level, classes);
    }
}

static void combine(const glia_layer *layer, const glia_layer_pass *pass, float *shares, float *p) {
    const size_t classes = pass->out.columns;
    float total = 0;
    for (size_t m = 0; m < pass->in.columns; m++) {
        shares[m] = shares[m] < 1e-7F ? 1e-7F : shares[m] > 1 - 1e-7F ? 1 - 1e-7F : shares[m];
        total += shares[m];
    }
    if (!layer->setting.is_pairwise) {
        for (size_t k = 0; k < classes; k++)
            p[k] = shares[k] / total;
    } else if (classes == 2) {
        p[0] = 1 - shares[0];
        p[1] = shares[0];
    } else {
        fill_disagreement(pass->workspace, shares, classes);
        couple(p, pass->workspace, pass->workspace + classes * classes, classes);
    }
}

static void find_probabilities(const glia_layer *layer, const glia_layer_pass *pass) {
    const float *slopes = pass->parameters + layer->tensors[GLIA_WEIGHTS].offset;
    const float *biases = pass->parameters + layer->tensors[GLIA_BIASES].offset;
    for (size_t row = 0; row < pass->in.rows; row++)
        for (size_t m = 0; m < pass->in.columns; m++)
            glia_matrix_row(pass->scratch, row)[m] =
                slopes[m] * glia_matrix_row(pass->in, row)[m] + biases[m];
    pass->engine->kernels->activate((glia_pointwise){GLIA_ACTIVATION_SIGMOID, 0}, pass->scratch);
    for (size_t row = 0; row < pass->in.rows; row++)
        combine(layer, pass, glia_matrix_row(pass->scratch, row), glia_matrix_row(pass->out, row));
}

/* A class starts with the votes of all the later ones, and hands back those that it loses. */
static void lower_votes(const glia_layer *layer, glia_program *program) {
    const size_t classes = glia_shape_size(layer->out);
    const size_t pairs = glia_pair_count(classes);
    const glia_operation votes = glia_program_sparse(program, 2 * pairs, classes);
    glia_tensor_read(layer->tensors[GLIA_BIASES], program->parameters, votes.biases.values);
    for (size_t m = 0; !program->failed && m < pairs; m++) {
        const glia_pair pair = glia_pair_at(classes, m);
        glia_set_entry(&votes, 2 * m, m, pair.negative, -1);
        glia_set_entry(&votes, 2 * m + 1, m, pair.positive, 1);
        votes.biases.values[pair.negative]++;
    }
    glia_program_add_curve(program, (glia_curve){.kind = GLIA_CURVE_STEP});
    glia_program_add(program, votes);
}

static void lower_probabilities(const glia_layer *layer, glia_program *program) {
    const size_t classes = glia_shape_size(layer->out);
    glia_program_add_weighted(program, GLIA_DO_SCALE, layer->tensors, 0);
    glia_program_add_curve(program, (glia_curve){.kind = GLIA_CURVE_SIGMOID});
    glia_program_add_curve(program, (glia_curve){GLIA_CURVE_CLIP, 1e-7F, 1 - 1e-7F});
    if (layer->setting.is_pairwise && classes == 2)
        glia_program_add_complements(program);
    else
        glia_program_add(
            program,
            (glia_operation){.kind = layer->setting.is_pairwise ? GLIA_DO_COUPLE : GLIA_DO_SHARES,
                             .out = classes});
}

const glia_layer_kind glia_vote_layer = {.name = "vote",
                                         .examples = glia_no_examples,
                                         .is_fixed = true,
                                         .is_for_svm = true,
                                         .decides = true,
                                         .plan = plan,
                                         .forward = count_votes,
                                         .lower = lower_votes};

const glia_layer_kind glia_probabilities_layer = {.name = "probabilities",
                                                  .examples = glia_no_examples,
                                                  .is_fixed = true,
                                                  .is_for_svm = true,
                                                  .decides = true,
                                                  .plan = plan,
                                                  .forward = find_probabilities,
                                                  .lower = lower_probabilities};
