/* The scores by name. */
#include "evaluate/metrics.h"

#include "base/error.h"
#include "base/number.h"

#include <string.h>

#define MEASURE(member, sign)                                                                      \
    { #member, offsetof(glia_scores, member), sign }

/* The first that applies is a model's usual one. */
static const glia_measure measures[] = {MEASURE(accuracy, 1),
                                        MEASURE(r2, 1),
                                        MEASURE(rmse, -1),
                                        MEASURE(mae, -1),
                                        MEASURE(reconstruction_error, -1),
                                        MEASURE(quantization_error, -1),
                                        MEASURE(topographic_error, -1),
                                        MEASURE(outliers, -1),
                                        MEASURE(log_loss, -1),
                                        MEASURE(roc_auc, 1),
                                        MEASURE(f1, 1),
                                        MEASURE(precision, 1),
                                        MEASURE(recall, 1)};

double glia_measure_of(const glia_measure *measure, const glia_scores *scores) {
    double value;
    memcpy(&value, (const char *)scores + measure->offset, sizeof value);
    return value;
}

const glia_measure *glia_find_measure(const char *name, const glia_scores *scores,
                                      glia_error *error) {
    char known[200] = "";
    for (const glia_measure *own = measures; own < measures + GLIA_COUNT(measures); own++) {
        if (scores && isnan(glia_measure_of(own, scores)))
            continue;
        if (!name || glia_span_is_any_case(glia_span_of(name), own->name))
            return own;
        glia_format(known + strlen(known), sizeof known - strlen(known), "%s%s",
                    known[0] ? ", " : "", own->name);
    }
    glia_set_error(error, GLIA_ERROR_ARGUMENT, "--score must be one of %s, not \"%.60s\"", known,
                   name ? name : "");
    return NULL;
}
