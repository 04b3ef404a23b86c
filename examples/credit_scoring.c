/* Credit scoring: from a table of past applicants to a decision on a new one. */
#include <glia.h>

#include <stdio.h>

static bool decide(const glia_model *model, const glia_named_value *applicant, size_t count,
                   glia_error *error) {
    glia_answer answer;
    glia_runner *runner = glia_runner_new(model, error);
    const bool ok = runner && glia_runner_answer(runner, applicant, count, &answer, error);
    if (ok)
        printf("%s: %s, with a risk of %.0f%%\n", applicant->value,
               answer.label == glia_model_target(model, 0).categories[1] ? "refuse" : "lend",
               100 * (double)answer.outputs[1]);
    glia_runner_free(runner);
    return ok;
}

int main(int argc, char **argv) {
    const glia_named_value applicants[][6] = {{{"applicant", "A-2001"},
                                               {"income", "$72,000"},
                                               {"loan", "$6,000"},
                                               {"months", "12"},
                                               {"housing", "owns"},
                                               {"late payments", "0"}},
                                              {{"applicant", "A-2002"},
                                               {"income", "$24,000"},
                                               {"loan", "$15,000"},
                                               {"months", "48"},
                                               {"housing", "rents"},
                                               {"late payments", "2"}}};
    glia_options options = glia_options_default();
    options.target = "defaulted";
    /* If a default costs three times what a good loan earns, lending pays below a risk of 1 / 4. */
    options.threshold = 0.25;

    glia_error error;
    glia_data *data =
        glia_data_read(NULL, argc > 1 ? argv[1] : "examples/data/loans.csv", NULL, &error);
    glia_cv_results *tested =
        data ? glia_cross_validate(glia_fit_mlp, data, &options, NULL, &error) : NULL;
    if (tested)
        printf("ROC AUC on unseen applicants: %.2f\n", tested->candidates->mean.roc_auc);
    glia_model *model = tested ? glia_fit_mlp(data, &options, &error) : NULL;
    const bool ok =
        model && decide(model, applicants[0], 6, &error) && decide(model, applicants[1], 6, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    glia_model_free(model);
    glia_cv_results_free(tested);
    glia_data_free(data);
    return ok ? 0 : 1;
}
