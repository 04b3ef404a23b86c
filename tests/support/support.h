/* What the tests share. Each test program runs in a fresh folder of its own. */
#ifndef GLIA_TESTS_SUPPORT_H
#define GLIA_TESTS_SUPPORT_H

#include <glia.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TEST(name) static void name(void **cmocka_state __attribute__((unused)))
#define CASE(name) cmocka_unit_test_setup_teardown(name, begin_case, end_case)
#define RUN_TESTS(...)                                                                             \
    int main(void) {                                                                               \
        const struct CMUnitTest cases[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(cases, enter_folder, leave_folder);                          \
    }

int enter_folder(void **state);
int leave_folder(void **state);

/* Each case gets a fresh `context`, whose allocator counts and whose notes gather in `notes`.
 * What the helpers below return is freed when the case ends, and a block left over fails it. */
int begin_case(void **state);
int end_case(void **state);

extern glia_context *context;
extern glia_error error;
extern char notes[4096];

typedef struct allocations {
    size_t calls, live_blocks, live_bytes, peak_bytes;
    size_t failing_call; /* That one is refused; 0 for none. */
} allocations;

extern allocations allocated;

glia_context *context_with_threads(size_t threads);

/* Fails the test with a message. */
_Noreturn void stop(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define STOP(...) stop(__FILE__, __LINE__, __VA_ARGS__)
#define assert_ok(call) ((call) ? (void)0 : STOP("%s: %s", #call, error.message))
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)

/* The call must fail with this code, and with `part` in its message. */
#define assert_fails(call, status, part)                                                           \
    (error = (glia_error){0}, check_failure(!(call), status, part, __FILE__, __LINE__))

void check_contains(const char *text, const char *part, const char *file, int line);
void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_failure(bool failed, glia_status status, const char *part, const char *file, int line);

/* Seeded afresh for each case, and independent of the library's generator. */
double uniform(double low, double high);
size_t below(size_t limit);

void *zeroed(size_t count, size_t size);
float *random_floats(size_t count, double low, double high);
const char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* These return the path. */
const char *write_bytes(const char *path, const void *bytes, size_t size);
const char *write_text(const char *path, const char *text);

/* With a zero byte after it; `size` may be NULL. */
char *read_bytes(const char *path, size_t *size);

/* Each asserts that its argument is not NULL, and frees it when the case ends. */
glia_data *keep_data(glia_data *object);
glia_model *keep_model(glia_model *object);
glia_runner *keep_runner(glia_runner *object);
glia_trainer *keep_trainer(glia_trainer *object);
glia_predictions *keep_predictions(glia_predictions *object);
glia_scores *keep_scores(glia_scores *object);
glia_coefficients *keep_coefficients(glia_coefficients *object);
glia_codebook *keep_codebook(glia_codebook *object);
glia_map *keep_map(glia_map *object);
void keep(void *object, void (*release)(void *object));

/* For long sweeps: frees all that has been kept since the mark. */
const void *keeping_mark(void);
void release_since(const void *mark);

/* Options from text such as "epochs=3 layers=8:tanh". */
glia_options *options_of(const char *settings);

glia_data *csv(const char *text);
glia_data *csv_for(const glia_model *model, const char *text); /* Read by its schema. */
glia_data *wrap(const float *inputs, const float *targets, size_t rows, size_t input_count,
                size_t target_count);
glia_data *sparse_copy(const float *inputs, const float *targets, size_t rows, size_t input_count,
                       size_t target_count);
glia_data *doubles(const double *x, const double *y, size_t rows, size_t inputs, size_t targets);
glia_model *fit(glia_fitter *function, const glia_data *data, const char *settings);
glia_model *mlp(const glia_data *data, const char *settings);
glia_model *network(size_t inputs, const char *layers, const char *settings);
glia_predictions *predict(const glia_model *model, const glia_data *data);
glia_scores *evaluate(const glia_model *model, const glia_data *data);

/* Rows of `width` numbers about one centre for each class; a larger `spread` mixes the classes. */
glia_data *blobs(glia_context *owner, size_t rows, size_t width, size_t classes, double spread);

/* A layer's weights, followed by its biases. */
float *parameters_of(const glia_model *model, size_t layer);
void assert_parameters_near(const glia_model *a, const glia_model *b, double tolerance);
glia_model *reloaded(const glia_model *model); /* After a trip through the model file. */
char *file_of(const glia_model *model, size_t *size);
bool same_parameters(const glia_model *a, const glia_model *b);
bool same_file(const glia_model *a, const glia_model *b);

/* A run that its callback stops at the `reports`th report, and that is then resumed, must end as an
 * unbroken one does. Returns that report. */
glia_progress assert_resumes(glia_fitter *function, const glia_data *data, const char *settings,
                             size_t reports);

/* Rows made as by `blobs` must give the same model on one, two and five threads. */
void assert_threads_change_nothing(glia_fitter *function, size_t rows, size_t width, size_t classes,
                                   const char *settings);

/* What another library answered, from the file MODEL.rows beside its model. */
typedef struct answers {
    size_t rows, inputs, outputs;
    float *x, *y;
} answers;

answers answers_of(const char *model);
void assert_answers(const glia_model *model, const char *path);

/* Switches to a locale with a decimal comma until the case ends, or skips the test. */
void use_czech_locale(void);

#endif
