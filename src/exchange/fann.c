/* FANN's .net files. Each layer ends in a bias neuron, and a neuron gives f(z), where z is its
 * steepness s times its sum, held within 150 / s. */
#include "exchange/formats.h"

#include "base/bounds.h"
#include "exchange/words.h"

enum { LINEAR, THRESHOLD, SYMMETRIC_THRESHOLD, UNIMPLEMENTED = 9 };

/* f(z) = factor curve(stretch z) + shift. Past a z of 10 the flat ones are constant. */
typedef struct activation {
    glia_curve curve;
    double stretch, factor, shift;
    bool is_flat;
} activation;

/* By FANN's numbers. A threshold fires at zero, so it is a step of -z, turned over. */
static const activation activations[] = {{{.kind = GLIA_CURVE_KINDS}, 1, 1, 0, false},
                                         {{.kind = GLIA_CURVE_STEP}, -1, -1, 1, true},
                                         {{.kind = GLIA_CURVE_STEP}, -1, -2, 1, true},
                                         {{.kind = GLIA_CURVE_SIGMOID}, 2, 1, 0, true},
                                         {{.kind = GLIA_CURVE_STEPWISE}, 1, 0.5, 0.5, true},
                                         {{.kind = GLIA_CURVE_TANH}, 1, 1, 0, true},
                                         {{.kind = GLIA_CURVE_STEPWISE}, 1, 1, 0, true},
                                         {{.kind = GLIA_CURVE_GAUSSIAN}, 1, 1, 0, true},
                                         {{.kind = GLIA_CURVE_GAUSSIAN}, 1, 2, -1, true},
                                         {{.kind = GLIA_CURVE_KINDS}, 0, 0, 0, true},
                                         {{.kind = GLIA_CURVE_SOFTSIGN}, 1, 0.5, 0.5, false},
                                         {{.kind = GLIA_CURVE_SOFTSIGN}, 1, 1, 0, false},
                                         {{GLIA_CURVE_CLIP, 0, 1}, 1, 1, 0, true},
                                         {{GLIA_CURVE_CLIP, -1, 1}, 1, 1, 0, true},
                                         {{.kind = GLIA_CURVE_SIN}, 1, 1, 0, false},
                                         {{.kind = GLIA_CURVE_COS}, 1, 1, 0, false},
                                         {{.kind = GLIA_CURVE_SIN}, 1, 0.5, 0.5, false},
                                         {{.kind = GLIA_CURVE_COS}, 1, 0.5, 0.5, false},
                                         {{.kind = GLIA_CURVE_RELU}, 1, 1, 0, false},
                                         {{GLIA_CURVE_LEAKY_RELU, 0.01F, 0}, 1, 1, 0, false}};

typedef struct network_file {
    glia_draft *draft;
    glia_words neurons, connections;
    size_t layers;
    size_t sizes[GLIA_MAX_LAYERS];
    size_t first; /* The number of the first neuron of the layer below. */
} network_file;

typedef struct neuron {
    size_t connections, activation;
    double steepness;
} neuron;

static neuron read_neuron(glia_words *words) {
    neuron own;
    own.connections = glia_words_count(words, GLIA_MAX_UNITS);
    own.activation = glia_words_count(words, GLIA_COUNT(activations) - 1);
    own.steepness = glia_words_number(words);
    return own;
}

static bool read_weights(network_file *file, const glia_draft_layer *stage, size_t unit,
                         neuron own) {
    const glia_tensor weights = stage->layer.tensors[GLIA_WEIGHTS];
    const double stretch = own.steepness * activations[own.activation].stretch;
    for (size_t k = 0; k < own.connections && !file->connections.failed; k++) {
        const size_t from = glia_words_count(&file->connections, SIZE_MAX / 2) - file->first;
        const float weight = (float)(glia_words_number(&file->connections) * stretch);
        if (from > weights.rows)
            return glia_words_fail(&file->connections,
                                   "a connection does not come from the layer before");
        *(from < weights.rows ? &stage->values[GLIA_WEIGHTS][from * weights.columns + unit]
                              : &stage->values[GLIA_BIASES][unit]) += weight;
    }
    return !file->connections.failed;
}

static bool is_unlimited(neuron own) {
    return activations[own.activation].is_flat && own.steepness <= 15;
}

static bool check_neuron(glia_words *words, size_t layer, neuron own, neuron first) {
    if (own.connections == 0 || own.activation == UNIMPLEMENTED || !(own.steepness > 0))
        return glia_words_fail(
            words,
            "layer %zu has a neuron without connections, without a steepness above 0, or with "
            "FANN_GAUSSIAN_STEPWISE, which FANN itself lacks",
            layer + 1);
    return (own.activation == first.activation &&
            (own.steepness == first.steepness || (is_unlimited(own) && is_unlimited(first)))) ||
           glia_words_fail(words,
                           "layer %zu has mixed activations or steepnesses, which glia cannot run",
                           layer + 1);
}

static bool add_activation(glia_draft *draft, neuron own) {
    const activation *f = &activations[own.activation];
    const float limit = (float)fmin(1e30, 150 / own.steepness * fabs(f->stretch));
    bool ok = true;
    if (f->curve.kind == GLIA_CURVE_STEP)
        ok = glia_draft_activate(draft, "binary-step");
    else if (!is_unlimited(own))
        ok = glia_draft_add_curve(draft, (glia_curve){GLIA_CURVE_CLIP, -limit, limit});
    return ok && (f->curve.kind >= GLIA_CURVE_STEP || glia_draft_add_curve(draft, f->curve)) &&
           glia_draft_add_line(draft, f->factor, f->shift);
}

static bool read_layer(network_file *file, size_t layer) {
    const size_t units = file->sizes[layer] - 1;
    const glia_draft_layer *stage = glia_draft_add(file->draft, "%zu:identity", units);
    neuron first = {0};
    for (size_t unit = 0; stage && unit < units; unit++) {
        const neuron own = read_neuron(&file->neurons);
        first = unit ? first : own;
        if (!check_neuron(&file->neurons, layer, own, first) ||
            !read_weights(file, stage, unit, own))
            return false;
    }
    if (stage && read_neuron(&file->neurons).connections > 0)
        glia_words_fail(&file->neurons, "the bias neuron of layer %zu has connections", layer + 1);
    file->first += file->sizes[layer - 1];
    return stage && !file->neurons.failed && add_activation(file->draft, first);
}

/* Inputs become ((x - mean) / deviation + 1) factor + least, and outputs go the other way. */
static bool read_scaling(glia_draft *draft, glia_words whole, bool of_outputs) {
    static const char *const keys[][2] = {{"scale_mean_in=", "scale_mean_out="},
                                          {"scale_deviation_in=", "scale_deviation_out="},
                                          {"scale_new_min_in=", "scale_new_min_out="},
                                          {"scale_factor_in=", "scale_factor_out="}};
    enum { MEAN, DEVIATION, LEAST, FACTOR, LISTS };
    glia_words lists[LISTS] = {whole, whole, whole, whole};
    glia_line *lines = glia_draft_lines(draft);
    bool ok = lines != NULL;
    for (size_t k = 0; ok && k < LISTS; k++)
        ok = glia_words_seek(&lists[k], keys[k][of_outputs]);
    for (size_t j = 0; ok && j < draft->lines.size / sizeof *lines; j++) {
        double own[LISTS] = {0};
        for (size_t k = 0; ok && k < LISTS; k++) {
            own[k] = glia_words_number(&lists[k]);
            ok = !lists[k].failed;
        }
        const double factor = own[FACTOR] / own[DEVIATION];
        const double shift = own[FACTOR] + own[LEAST] - own[MEAN] * factor;
        if (own[DEVIATION] != 0)
            glia_line_follow(&lines[j], of_outputs ? 1 / factor : factor,
                             of_outputs ? -shift / factor : shift);
    }
    return ok;
}

/* Sparse layers are filled in, so the file's length bounds the weights. */
static bool read_sizes(network_file *file, glia_words *words) {
    const size_t most = glia_plus(1 << 22, glia_times(strlen(words->text), 16));
    size_t weights = 0;
    glia_words_seek(words, "num_layers=");
    file->layers = glia_words_count(words, GLIA_MAX_LAYERS);
    glia_words_seek(words, "layer_sizes=");
    for (size_t i = 0; i < file->layers; i++) {
        file->sizes[i] = glia_words_count(words, glia_min(GLIA_MAX_UNITS, strlen(words->text)));
        weights = glia_plus(weights, i ? glia_times(file->sizes[i], file->sizes[i - 1]) : 0);
        if (file->sizes[i] < 2 || weights > most)
            return glia_words_fail(
                words, "layer %zu is empty, or far too large for the connections in the file",
                i + 1);
    }
    return (file->layers > 1 && glia_words_end_line(words)) ||
           glia_words_fail(words, "the layers are not the two or more of num_layers");
}

bool glia_import_fann(glia_draft *draft, const char *text, glia_error *error) {
    glia_words words = {text, text, error, false};
    network_file file = {.draft = draft, .neurons = words, .connections = words};
    const glia_span version = glia_words_next(&words);
    if (glia_choice_index("FANN_FLO_2.0|FANN_FLO_2.1", version) == SIZE_MAX)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                         "glia reads FANN_FLO_2.0 and 2.1, as fann_save writes them, but not %.*s",
                         GLIA_QUOTE(version));
    if (glia_words_seek(&words, "network_type=") && glia_words_count(&words, 1) == 1)
        return glia_words_fail(&words, "it is a shortcut network, which glia cannot run");
    const bool scales =
        glia_words_find(&words, "scale_included=") && glia_words_count(&words, 1) == 1;
    bool ok = read_sizes(&file, &words) && !words.failed &&
              glia_words_seek(&file.neurons,
                              "neurons (num_inputs, activation_function, activation_steepness)=") &&
              glia_words_seek(&file.connections, "connections (connected_to_neuron, weight)=") &&
              glia_draft_start(draft, (glia_shape){1, {file.sizes[0] - 1}}) &&
              (!scales || read_scaling(draft, words, false));
    for (size_t i = 0; ok && i < file.sizes[0]; i++)
        (void)read_neuron(&file.neurons);
    for (size_t layer = 1; ok && layer < file.layers; layer++)
        ok = read_layer(&file, layer);
    if (ok && (*file.connections.at != ')' || !glia_words_end_line(&file.connections)))
        return glia_words_fail(&file.connections,
                               "it is cut off, or has more connections than its neurons");
    draft->model->kind = "fann";
    draft->model->schema.task = GLIA_TASK_REGRESSION;
    return ok && (!scales || read_scaling(draft, words, true));
}
