/* Valid as C and as C++. The missing cell shows whether the parent's -ffast-math reached glia. */
#include <glia.h>

int main(void) {
    const float inputs[] = {0, NAN, 4};
    const float targets[] = {0, 1, 0};
    glia_data *data = glia_data_wrap(NULL, inputs, targets, 3, 1, 1, NULL);
    glia_model *model = data ? glia_fit_mlp(data, NULL, NULL) : NULL;
    glia_scores *scores = model ? glia_model_evaluate(model, data, NULL) : NULL;
    const bool ok = scores && scores->accuracy == 1 && glia_data_describe(data).missing == 1;
    glia_scores_free(scores);
    glia_model_free(model);
    glia_data_free(data);
    return ok ? 0 : 1;
}
