#include "command.h"
#include "print.h"

static void print_settings(FILE *out, const glia_candidate *candidate) {
    for (size_t i = 0; i < candidate->setting_count; i++) {
        fprintf(out, "%s--%s ", i ? " " : "", candidate->settings[i].name);
        print_text(out, candidate->settings[i].value);
    }
    fputc('\n', out);
}

static void print_validation(FILE *out, const glia_cv_results *found) {
    const glia_candidate *best = &found->candidates[found->best];
    print_count(out, "folds", found->folds);
    if (best->setting_count > 0) {
        fputs("best: ", out);
        print_settings(out, best);
    }
    print_word(out, "score", found->score);
    print_real(out, "deviation", best->deviation);
    print_scores(out, &best->mean);
    if (found->candidate_count > 1)
        fprintf(out, "\n%12s %12s  options\n", found->score, "deviation");
    for (size_t i = 0; found->candidate_count > 1 && i < found->candidate_count; i++) {
        const glia_candidate *own = &found->candidates[i];
        fprintf(out, "%12.5g ", own->score);
        if (isnan(own->deviation))
            fprintf(out, "%12s  ", "-");
        else
            fprintf(out, "%12.2g  ", own->deviation);
        print_settings(out, own);
    }
}

static bool run(invocation *call) {
    const char *output = call->flags[FLAG_OUTPUT];
    const char *const inputs[] = {call->operands[0], call->flags[FLAG_LABELS]};
    glia_fitter *fit = choose_model(call);
    glia_cv_options how = glia_cv_options_default();
    unsigned split = 0;
    if (!fit || !take_count(call, FLAG_FOLDS, &how.folds) ||
        !take_real(call, FLAG_HOLDOUT, &how.holdout) || !take_choice(call, FLAG_SPLIT, &split) ||
        (output && !(check_model_name(call, output) && check_destination(call, output, inputs, 2))))
        return false;
    how.split = (glia_split)split;
    how.time = call->flags[FLAG_TIME];
    how.search = call->flags[FLAG_SEARCH];
    how.score = call->flags[FLAG_SCORE];
    call->data = glia_data_read(call->context, call->operands[0], &call->reading, &call->error);
    glia_cv_results *found =
        call->data ? glia_cross_validate(fit, call->data, &call->training, &how, &call->error)
                   : NULL;
    if (!found)
        return false;
    print_validation(output && is_standard_output(output) ? stderr : stdout, found);
    call->is_quiet = true; /* The data has had its notes. */
    if (output)
        call->model = fit(call->data, &found->candidates[found->best].options, &call->error);
    glia_cv_results_free(found);
    return !output || (call->model && glia_model_save(call->model, output, &call->error));
}

const command cv_command = {
    .name = "cv",
    .usage = "DATA [-o MODEL] [options]",
    .summary = "Score a model on rows that it has not seen, and search for its best options.\nWith "
               "-o, also train the best on all the rows.",
    .examples =
        "  glia cv penguins.csv --target species\n"
        "  glia cv sales.csv --target amount --split time\n"
        "  glia cv heart_scale --model svm --search 'c=1|10; gamma=0.01|0.1' -o best.glia\n",
    .operand_count = 1,
    .flags = WITH(FLAG_OUTPUT) | WITH(FLAG_MODEL) | WITH(FLAG_FOLDS) | WITH(FLAG_HOLDOUT) |
             WITH(FLAG_SPLIT) | WITH(FLAG_TIME) | WITH(FLAG_SEARCH) | WITH(FLAG_SCORE) |
             WITH(FLAG_THREADS) | READING_FLAGS,
    .trains = true,
    .run = run};
