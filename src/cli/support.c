/* Printing the machines of an SVM. */
#include "print.h"

/* More are listed only with their vectors. */
enum { MOST_MACHINES = 50 };

void print_support_summary(FILE *out, const glia_model_info *info) {
    const glia_support *support = &info->support;
    double objective = 0;
    if (support->machine_count == 0)
        return;
    for (size_t m = 0; m < support->machine_count; m++)
        objective += support->machines[m].objective;
    print_word(out, "converged", info->stop == GLIA_STOP_CONVERGED ? "yes" : "no");
    print_count(out, "support_vectors", support->count);
    if (support->machine_count > 1)
        print_count(out, "machines", support->machine_count);
    fprintf(out, "objective: %.9g\n", objective);
    if (support->machine_count == 1)
        print_real(out, "margin", support->machines->margin);
}

static const char *machine_label(const glia_model *model, size_t machine, char label[TERM_SIZE]) {
    const glia_decision sides = glia_model_decision(model, machine);
    const bool is_by_target = glia_model_describe(model).targets > 1 || !sides.positive;
    char room[POSITION_SIZE];
    if (is_by_target)
        snprintf(label, TERM_SIZE, "%s",
                 column_name(glia_model_target(model, machine), machine, room));
    else
        snprintf(label, TERM_SIZE, "%s vs %s", sides.positive,
                 sides.negative ? sides.negative : "the rest");
    return label;
}

void print_machines(const glia_model *model, bool with_vectors) {
    const glia_support support = glia_model_describe(model).support;
    char label[TERM_SIZE];
    int width = wider(0, "machine");
    if (support.machine_count == 0 || (support.machine_count > MOST_MACHINES && !with_vectors))
        return;
    for (size_t m = 0; m < support.machine_count; m++)
        width = wider(width, machine_label(model, m, label));
    printf("\n%-*s   vectors           bias       objective         margin\n", width, "machine");
    for (size_t m = 0; m < support.machine_count; m++) {
        const glia_machine *own = &support.machines[m];
        print_padded(stdout, machine_label(model, m, label), width);
        printf(" %9zu %14.7g %15.9g %14.7g\n", own->count, own->bias + 0.0, own->objective,
               own->margin);
    }
    if (with_vectors)
        printf("\n%-*s       row    coefficient\n", width, "machine");
    for (size_t m = 0; with_vectors && m < support.machine_count; m++) {
        machine_label(model, m, label);
        for (size_t i = 0; i < support.machines[m].count; i++) {
            print_padded(stdout, label, width);
            printf(" %9zu %14.7g\n", support.machines[m].rows[i] + 1,
                   support.machines[m].coefficients[i]);
        }
    }
}
