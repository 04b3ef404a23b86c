/* LIBSVM's model files. The classes keep their order, on which ties and probabilities depend. A
 * positive decision there speaks for the first class of a pair, and here for the second. */
#include "exchange/formats.h"

#include "base/bounds.h"
#include "base/number.h"
#include "exchange/words.h"
#include "layers/kernel.h"

#include <float.h>

typedef enum svm_type { C_SVC, NU_SVC, ONE_CLASS, EPSILON_SVR, NU_SVR } svm_type;

typedef struct model_file {
    glia_draft *draft;
    glia_words words;
    svm_type type;
    glia_kernel_function function;
    size_t classes, count; /* Of the vectors, which are at least two here. */
    size_t *ends;          /* Of each class's vectors. */
    float *coefficients;   /* count x (classes - 1) */
    size_t *starts;
    uint32_t *indices;
    double *values;
    size_t width;
    bool has_zero; /* Among the indices. */
} model_file;

static size_t read_choice(glia_words *words, const char *key, const char *choices) {
    glia_words_seek(words, key);
    const glia_span word = glia_words_next(words);
    const size_t index = glia_choice_index(choices, word);
    if (index == SIZE_MAX)
        glia_words_fail(words, "glia reads %s, but not \"%.*s\"", choices, GLIA_QUOTE(word));
    return words->failed ? 0 : index;
}

static double read_setting(glia_words *words, const char *key, bool is_needed) {
    return is_needed && glia_words_seek(words, key) ? glia_words_number(words) : 0;
}

static bool read_header(model_file *file) {
    glia_words *words = &file->words;
    file->type =
        (svm_type)read_choice(words, "svm_type ", "c_svc|nu_svc|one_class|epsilon_svr|nu_svr");
    const glia_kernel kind =
        (glia_kernel)(1 + read_choice(words, "kernel_type ", "linear|polynomial|rbf|sigmoid"));
    file->function.kind = kind;
    file->function.gamma = (float)read_setting(words, "gamma ", kind != GLIA_KERNEL_LINEAR);
    file->function.coef0 = (float)read_setting(
        words, "coef0 ", kind == GLIA_KERNEL_POLYNOMIAL || kind == GLIA_KERNEL_TANH);
    if (kind == GLIA_KERNEL_POLYNOMIAL && glia_words_seek(words, "degree "))
        file->function.degree = (unsigned)glia_words_count(words, GLIA_MAX_DEGREE);
    glia_words_seek(words, "nr_class ");
    file->classes = glia_words_count(words, file->type <= NU_SVC ? GLIA_MAX_PAIRED_CLASSES : 2);
    if (file->classes < 2)
        glia_words_fail(words, "it has fewer than two classes");
    glia_words_seek(words, "total_sv ");
    file->count = glia_words_count(words, strlen(words->text) / glia_max(2, file->classes));
    return !words->failed;
}

static bool read_classes(model_file *file) {
    glia_words *words = &file->words;
    file->ends =
        glia_allocate(file->draft->scratch, file->classes, sizeof *file->ends, words->error);
    if (!file->ends || file->type > NU_SVC)
        return file->ends != NULL;
    glia_words_seek(words, "label ");
    for (size_t c = 0; c < file->classes; c++) {
        const glia_number_text label = glia_format_number(glia_words_number(words));
        if (words->failed || !glia_draft_add_label(file->draft, glia_span_of(label.text)))
            return false;
    }
    glia_words_seek(words, "nr_sv ");
    for (size_t c = 0; c < file->classes; c++)
        file->ends[c] = (c ? file->ends[c - 1] : 0) + glia_words_count(words, file->count);
    return !words->failed && (file->ends[file->classes - 1] == file->count ||
                              glia_words_fail(words, "nr_sv does not add up to total_sv"));
}

static void read_vector(model_file *file, size_t vector) {
    glia_words *words = &file->words;
    size_t entry = file->starts[vector];
    for (size_t k = 0; k + 1 < file->classes; k++)
        file->coefficients[vector * (file->classes - 1) + k] = (float)glia_words_number(words);
    while (!words->failed && !glia_words_end_line(words)) {
        const size_t index = glia_words_count(words, GLIA_MAX_COLUMNS - 1);
        if (*words->at != ':' ||
            (entry > file->starts[vector] && index <= file->indices[entry - 1]))
            glia_words_fail(words, "a vector must be INDEX:VALUE pairs with rising indices");
        if (words->failed)
            return;
        file->indices[entry] = (uint32_t)index;
        file->values[entry++] = glia_words_number(words);
        file->width = glia_max(file->width, index + 1);
        file->has_zero |= index == 0;
    }
    file->starts[vector + 1] = entry;
}

static bool read_vectors(model_file *file) {
    glia_words *words = &file->words;
    glia_arena *scratch = file->draft->scratch;
    const size_t listed = file->count;
    size_t entries = 0;
    if (!glia_words_seek(words, "SV") || !glia_words_end_line(words))
        return glia_words_fail(words, "SV must stand alone");
    for (const char *at = words->at; *at; at++)
        entries += *at == ':';
    file->count = glia_max(2, listed);
    file->coefficients =
        glia_allocate(scratch, file->count, file->classes * sizeof(float), words->error);
    file->starts = glia_allocate(scratch, file->count + 1, sizeof *file->starts, words->error);
    file->indices = glia_allocate(scratch, entries, sizeof *file->indices, words->error);
    file->values = glia_allocate(scratch, entries, sizeof *file->values, words->error);
    if (!file->coefficients || !file->starts || !file->indices || !file->values)
        return false;
    for (size_t vector = 0; vector < file->count && !words->failed; vector++) {
        file->starts[vector + 1] = file->starts[vector];
        if (vector < listed)
            read_vector(file, vector);
    }
    if (words->at[-1] != '\n' || words->at[strspn(words->at, " \r\n")])
        return glia_words_fail(words, "it is cut off, or has more vectors than total_sv");
    for (size_t k = 0; !file->has_zero && k < file->starts[file->count]; k++)
        file->indices[k]--;
    file->width = glia_max(1, file->width - (file->width > 0 && !file->has_zero));
    return !words->failed;
}

static bool add_postings(const model_file *file, const char *text) {
    glia_draft *draft = file->draft;
    const size_t entries = file->starts[file->count];
    const glia_draft_layer *stage = glia_draft_add(draft, "%s", text);
    float *values = glia_allocate(draft->scratch, entries, sizeof *values, draft->error);
    glia_posting *spare = glia_allocate(draft->scratch, entries, sizeof *spare, draft->error);
    if (!stage || !values || !spare)
        return false;
    for (size_t k = 0; k < entries; k++)
        values[k] = (float)file->values[k];
    glia_postings postings = glia_layer_vectors(&stage->layer, stage->values[GLIA_FACTS]).sparse;
    glia_postings_fill(&postings,
                       &(glia_csr){.rows = file->count,
                                   .starts = file->starts,
                                   .indices = file->indices,
                                   .values = values},
                       spare);
    return true;
}

/* Distances are measured from the mean of the vectors, which keeps their digits in floats. */
static bool add_kernel(const model_file *file) {
    const size_t entries = file->starts[file->count];
    const bool is_sparse = entries < glia_times(file->count, file->width) / 10;
    char text[GLIA_LAYER_TEXT];
    glia_kernel_layer_spell(text, file->function, file->count, is_sparse ? entries : GLIA_AUTO);
    if (is_sparse)
        return add_postings(file, text);
    const glia_scaling scaling = file->draft->model->schema.inputs.scaling;
    const glia_draft_layer *stage = glia_draft_add(file->draft, "%s", text);
    for (size_t k = 0; file->function.kind == GLIA_KERNEL_GAUSSIAN && k < entries; k++)
        scaling.fill[file->indices[k]] = scaling.centre[file->indices[k]] +=
            file->values[k] / (double)file->count;
    for (size_t vector = 0; stage && vector < file->count; vector++) {
        for (size_t j = 0, k = file->starts[vector]; j < file->width; j++) {
            const double value =
                k < file->starts[vector + 1] && file->indices[k] == j ? file->values[k++] : 0;
            stage->values[GLIA_WEIGHTS][j * file->count + vector] =
                (float)(value - scaling.centre[j]);
        }
    }
    return stage != NULL;
}

/* One weight for each input and machine. `sums` is zero, and is left so. */
static void collapse(const model_file *file, size_t machine, double *sums, float *weights) {
    const size_t machines = glia_pair_count(file->classes);
    const glia_pair pair = glia_pair_at(file->classes, machine);
    const size_t sides[] = {pair.negative, pair.positive};
    for (size_t side = 0; side < 2; side++) {
        const size_t own = sides[side];
        const size_t column = glia_pair_column(own, sides[!side]);
        for (size_t vector = own ? file->ends[own - 1] : 0;
             vector < (own + 1 < file->classes ? file->ends[own] : file->count); vector++)
            for (size_t k = file->starts[vector]; k < file->starts[vector + 1]; k++)
                sums[file->indices[k]] +=
                    file->values[k] *
                    (double)file->coefficients[vector * (file->classes - 1) + column];
    }
    for (size_t j = 0; j < file->width; j++) {
        weights[j * machines + machine] = (float)sums[j];
        sums[j] = 0;
    }
}

static const glia_draft_layer *add_machines(const model_file *file) {
    glia_draft *draft = file->draft;
    const size_t machines = glia_pair_count(file->classes);
    if (file->function.kind == GLIA_KERNEL_LINEAR &&
        glia_times(file->width, machines) <= 4 * file->starts[file->count]) {
        double *sums = glia_allocate(draft->scratch, file->width, sizeof *sums, draft->error);
        const glia_draft_layer *stage =
            sums ? glia_draft_add(draft, "%zu:identity", machines) : NULL;
        for (size_t m = 0; stage && m < machines; m++)
            collapse(file, m, sums, stage->values[GLIA_WEIGHTS]);
        return stage;
    }
    if (!add_kernel(file))
        return NULL;
    const glia_draft_layer *stage = machines > 1 ? glia_draft_add(draft, "pairs:%zu", file->classes)
                                                 : glia_draft_add(draft, "1:identity");
    if (stage)
        memcpy(stage->values[GLIA_WEIGHTS], file->coefficients,
               file->count * (file->classes - 1) * sizeof(float));
    for (size_t c = 0; stage && machines > 1 && c < file->classes; c++)
        stage->values[GLIA_FACTS][c] = (float)file->ends[c];
    return stage;
}

static bool read_list(glia_words *words, const char *key, float sign, float *values, size_t count) {
    glia_words_seek(words, key);
    for (size_t m = 0; m < count; m++)
        values[m] = sign * (float)glia_words_number(words);
    return !words->failed && (glia_words_end_line(words) ||
                              glia_words_fail(words, "it has more than %zu numbers", count));
}

static bool add_decision(model_file *file) {
    glia_draft *draft = file->draft;
    const size_t machines = glia_pair_count(file->classes);
    if (file->type > ONE_CLASS)
        return true;
    if (file->type <= NU_SVC && glia_words_find(&file->words, "probA ")) {
        const glia_draft_layer *stage =
            glia_draft_add(draft, "probabilities:%zu:one-vs-one", file->classes);
        return stage &&
               read_list(&file->words, "probA ", -1, stage->values[GLIA_WEIGHTS], machines) &&
               read_list(&file->words, "probB ", 1, stage->values[GLIA_BIASES], machines);
    }
    return machines > 1 ? glia_draft_add(draft, "vote:%zu", file->classes) != NULL
                        : glia_draft_activate(draft, "step");
}

bool glia_import_libsvm(glia_draft *draft, const char *text, glia_error *error) {
    model_file file = {.draft = draft, .words = {text, text, error, false}};
    glia_schema *schema = &draft->model->schema;
    if (!read_header(&file) || !read_classes(&file) || !read_vectors(&file) ||
        !glia_draft_start(draft, (glia_shape){1, {file.width}}))
        return false;
    const bool has_classes = file.type <= NU_SVC;
    const size_t machines = glia_pair_count(file.classes);
    for (size_t k = 0; has_classes && k < file.count * (file.classes - 1); k++)
        file.coefficients[k] = -file.coefficients[k];
    const glia_draft_layer *sums = add_machines(&file);
    if (!sums ||
        !read_list(&file.words, "rho ", has_classes ? 1 : -1, sums->values[GLIA_BIASES], machines))
        return false;
    /* A decision of exactly zero goes to the second class. */
    for (float *bias = sums->values[GLIA_BIASES];
         has_classes && bias < sums->values[GLIA_BIASES] + machines; bias++)
        *bias = *bias == 0 ? FLT_MIN : *bias;
    draft->model->kind = "libsvm";
    schema->task = has_classes              ? GLIA_TASK_CLASSIFICATION
                   : file.type == ONE_CLASS ? GLIA_TASK_ONE_CLASS
                                            : GLIA_TASK_REGRESSION;
    schema->first_index = file.has_zero ? GLIA_FIRST_INDEX_ZERO : GLIA_FIRST_INDEX_ONE;
    return add_decision(&file);
}
