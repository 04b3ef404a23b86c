/* The end of a graph: probabilities, the choice of a class, and its label. */
#include "exchange/onnx/walk.h"

#include "base/number.h"

static bool put_in_order(glia_walk *walk) {
    bool is_sorted = true;
    for (size_t i = 0; i < glia_walk_width(walk); i++)
        is_sorted &= glia_walk_order(walk)[i] == i;
    return is_sorted || (glia_draft_reorder(walk->draft, glia_walk_order(walk)) &&
                         glia_walk_lay_out(walk, walk->sizes, 1));
}

static bool spans_row(glia_walk *walk, glia_list sizes, int64_t axis) {
    const size_t own = glia_walk_axis(walk, axis, sizes.count);
    return (sizes.at[own] == (int64_t)glia_walk_width(walk) && (own > 0 || walk->batch == 1)) ||
           glia_walk_refuse(walk, "glia can run it only over a whole row");
}

/* Before opset 13, its axis and all those after it count as one. */
bool glia_take_softmax(glia_walk *walk, glia_value *out) {
    const size_t ranks_from = walk->ranks_from;
    const int64_t axis = glia_walk_integer(walk, "axis", walk->opset < 13 ? 1 : -1);
    const bool ok = glia_walk_takes_rows(walk, 0) &&
                    ((walk->opset < 13 && axis == 1 && walk->sizes.count > 1) ||
                     spans_row(walk, walk->sizes, axis)) &&
                    put_in_order(walk) && glia_draft_activate(walk->draft, "softmax") &&
                    glia_walk_advance(walk, out);
    walk->ranks_from = ranks_from;
    walk->ends_in_logarithm = glia_walk_is(walk, "LogSoftmax");
    return ok;
}

bool glia_take_arg_max(glia_walk *walk, glia_value *out) {
    const glia_value *in = glia_walk_input(walk, 0);
    if (!in || in->kind != GLIA_VALUE_ROWS || glia_walk_integer(walk, "select_last_index", 0) ||
        in->sizes.at[in->sizes.count - (in->sizes.count > 0)] < 2)
        return glia_walk_refuse(walk, "glia can run it only to choose the first likeliest class");
    *out = (glia_value){.kind = GLIA_VALUE_CLASS, .step = in->step};
    walk->has_classes = true;
    return spans_row(walk, in->sizes, glia_walk_integer(walk, "axis", 0));
}

/* scikit-learn's labels for several targets. glia gives their probabilities. */
bool glia_take_binarizer(glia_walk *walk, glia_value *out) {
    *out = (glia_value){.kind = GLIA_VALUE_CLASS, .step = walk->step};
    return glia_walk_takes_rows(walk, 0);
}

/* A graph may state them twice. */
static bool set_labels(glia_walk *walk, const glia_value *labels) {
    bool ok = true;
    walk->draft->labels = glia_dictionary_in(walk->draft->scratch);
    walk->has_classes = true;
    for (size_t k = 0; ok && k < labels->count; k++)
        ok = glia_draft_add_label(
            walk->draft, labels->numbers ? glia_span_of(glia_format_number(labels->numbers[k]).text)
                                         : (glia_span){(const char *)labels->texts[k].data,
                                                       labels->texts[k].len});
    return ok;
}

bool glia_take_labels(glia_walk *walk, glia_value *out) {
    const glia_value *labels = glia_walk_input(walk, 0);
    const glia_value *chosen = glia_walk_input(walk, 1);
    if (!labels || labels->kind != GLIA_VALUE_CONSTANT || labels->sizes.count != 1 || !chosen ||
        chosen->kind != GLIA_VALUE_CLASS)
        return glia_walk_refuse(walk, "glia can run it only to look up the label of a class");
    *out = *chosen;
    return set_labels(walk, labels);
}

bool glia_take_zip_map(glia_walk *walk, glia_value *out) {
    const onnx_attribute *words = glia_walk_attribute(walk, "classlabels_strings");
    const onnx_attribute *numbers = glia_walk_attribute(walk, "classlabels_int64s");
    glia_value labels = {.texts = words ? words->strings : NULL,
                         .count = words ? words->n_strings : 0};
    if (numbers && !glia_walk_new_constant(walk, &labels, LIST((int64_t)numbers->n_ints)))
        return false;
    for (size_t k = 0; numbers && k < labels.count; k++)
        labels.numbers[k] = (double)numbers->ints[k];
    *out = (glia_value){.kind = GLIA_VALUE_CLASS, .step = walk->step};
    return glia_walk_takes_rows(walk, 0) && set_labels(walk, &labels);
}

static glia_activation last_activation(const glia_draft *draft) {
    return draft->count && draft->lines.size == 0 ? glia_draft_last(draft)->layer.activation
                                                  : GLIA_ACTIVATION_IDENTITY;
}

/* scikit-learn gives two classes as 1 - p and p. */
bool glia_is_complement(const glia_walk *walk) {
    const glia_value *one = glia_walk_input(walk, 0);
    const glia_value *p = glia_walk_input(walk, 1);
    return glia_walk_is(walk, "Sub") && one && one->numbers && one->count == 1 &&
           one->numbers[0] == 1 && p && p->kind == GLIA_VALUE_ROWS && p->uses == 2 &&
           glia_walk_width(walk) == 1 && last_activation(walk->draft) == GLIA_ACTIVATION_SIGMOID;
}

bool glia_take_complement(glia_walk *walk, glia_value *out) {
    *out = (glia_value){.kind = GLIA_VALUE_COMPLEMENT, .step = walk->step};
    return glia_walk_takes_rows(walk, 1);
}

/* They become a softmax of 0 and the sum that the sigmoid took. */
bool glia_take_both_classes(glia_walk *walk, glia_value *out) {
    const glia_value *first = glia_walk_input(walk, 0);
    glia_draft *draft = walk->draft;
    if (walk->node->n_input != 2 || !first || first->kind != GLIA_VALUE_COMPLEMENT ||
        first->step != walk->step || walk->sizes.count != 2 || !glia_walk_takes_rows(walk, 1) ||
        !glia_draft_last(draft)->layer.kind->is_affine ||
        glia_walk_axis(walk, glia_walk_integer(walk, "axis", 0), 2) != 1)
        return glia_walk_refuse(walk, "glia can join only the probabilities of two classes");
    const glia_draft_layer one = *glia_draft_last(draft);
    draft->count--;
    draft->stages.size -= sizeof one;
    const glia_draft_layer *two = glia_draft_add(draft, "2:softmax");
    for (size_t role = GLIA_WEIGHTS; two && role <= GLIA_BIASES; role++)
        for (size_t i = 0; i < one.layer.tensors[role].rows; i++)
            two->values[role][2 * i + 1] = one.values[role][i];
    return two && glia_walk_lay_out(walk, LIST(walk->sizes.at[0], 2), 1) &&
           glia_walk_advance(walk, out);
}

static bool check_outputs(glia_walk *walk, const onnx_graph *graph) {
    for (size_t i = 0; i < graph->n_output; i++) {
        const glia_value *own = glia_walk_find(walk, graph->output[i]->name);
        if (!own || !(own->kind == GLIA_VALUE_CLASS
                          ? own->step >= walk->ranks_from
                          : own->kind == GLIA_VALUE_ROWS && own->step == walk->step))
            return glia_walk_refuse(walk,
                                    "its output \"%.*s\" is not the end of a plain stack of layers",
                                    GLIA_QUOTE(glia_span_of(graph->output[i]->name)));
    }
    return (graph->n_output > 0 && !glia_walk_is_padded(walk)) ||
           glia_walk_refuse(walk, "it has no output, or ends in a Pad");
}

static bool gives_rows(const glia_walk *walk, const onnx_graph *graph) {
    bool found = false;
    for (size_t i = 0; i < graph->n_output; i++)
        found |= glia_walk_find(walk, graph->output[i]->name)->kind == GLIA_VALUE_ROWS;
    return found;
}

bool glia_walk_conclude(glia_walk *walk, const onnx_graph *graph) {
    glia_draft *draft = walk->draft;
    const glia_import_options *options = draft->options;
    if (!check_outputs(walk, graph) || !put_in_order(walk) ||
        (glia_draft_is_open(draft) && !glia_draft_apply_lines(draft)))
        return false;
    const glia_activation last = last_activation(draft);
    /* A softmax is added only where that changes no output of the graph, or the user asks. */
    const bool classifies = options->task ? options->task == GLIA_TASK_CLASSIFICATION
                                          : options->classes || last == GLIA_ACTIVATION_SOFTMAX ||
                                                (walk->has_classes && !gives_rows(walk, graph));
    draft->model->kind = "onnx";
    draft->model->schema.task = classifies ? GLIA_TASK_CLASSIFICATION : GLIA_TASK_REGRESSION;
    if (walk->ends_in_logarithm && !classifies)
        return glia_walk_refuse(
            walk,
            "glia gives the classes of a LogSoftmax, but not its logarithms; leave --task out");
    if (classifies && last == GLIA_ACTIVATION_SIGMOID && glia_walk_width(walk) == 2)
        return glia_walk_refuse(
            walk, "two sigmoids are not the probabilities of two classes; give --task regression");
    if (!classifies || last == GLIA_ACTIVATION_SOFTMAX || last == GLIA_ACTIVATION_SIGMOID)
        return true;
    return glia_draft_activate(draft, glia_walk_width(walk) > 1 ? "softmax" : "sigmoid");
}
