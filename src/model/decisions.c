/* A model's decision values: the sums whose signs choose its answer. */
#include "model/model.h"

#include "layers/kernel.h"

const glia_layer *glia_model_sums(const glia_model *model) {
    const glia_layer *last = glia_network_output(&model->network);
    return last->kind->decides ? last - 1 : last;
}

size_t glia_model_decision_count(const glia_model *model) {
    const glia_layer *last = glia_network_output(&model->network);
    const glia_task task = model->schema.task;
    const bool has_signs =
        last->kind->decides || (last->kind->is_affine && glia_is_step(last->activation));
    return has_signs && (task == GLIA_TASK_CLASSIFICATION || task == GLIA_TASK_ONE_CLASS)
               ? glia_shape_size(glia_model_sums(model)->out)
               : 0;
}

glia_decision glia_model_decision(const glia_model *model, size_t index) {
    const glia_layer *last = glia_network_output(&model->network);
    const size_t target = model->schema.targets.columns > 1 ? index : 0;
    const glia_column column = glia_model_target(model, target);
    const size_t classes = column.category_count;
    if (index >= glia_model_decision_count(model) || classes == 0)
        return (glia_decision){0};
    if (classes > 2 && !(last->kind->decides && last->setting.is_pairwise))
        return (glia_decision){0, column.categories[index], NULL};
    const glia_pair pair = glia_pair_at(classes, classes > 2 ? index : 0);
    return (glia_decision){target, column.categories[pair.positive],
                           column.categories[pair.negative]};
}

bool glia_model_set_threshold(glia_model *model, double threshold, glia_error *error) {
    if (!GLIA_GIVEN(model, error))
        return false;
    glia_side *targets = &model->schema.targets;
    if (!glia_schema_has_probabilities(&model->schema) || targets->categories != 2 ||
        targets->columns != 1)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--threshold needs a model with probabilities for two classes; an SVM has "
                         "them with --probabilities");
    if (!(threshold > 0 && threshold < 1))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--threshold must be above 0 and below 1, not %g", threshold);
    targets->threshold = threshold;
    return true;
}
