/* The life of a test case: its folder, its context, and its checks. */
#include "support/support.h"

#include <ftw.h>
#include <locale.h>
#include <pthread.h>
#include <stdalign.h>
#include <unistd.h>

glia_context *context;
glia_error error;
char notes[4096];
allocations allocated;

static char folder[4096];
static unsigned short random_state[3];
static pthread_mutex_t counting = PTHREAD_MUTEX_INITIALIZER;

typedef struct kept {
    void *object;
    void (*release)(void *object);
    struct kept *next;
} kept;

static kept *latest;

int enter_folder(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "%s/glia-test-XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

int leave_folder(void **state) {
    (void)state;
    return chdir("/") || nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

typedef struct header {
    alignas(max_align_t) size_t size;
} header;

static void *count_reallocate(void *user, void *block, size_t size) {
    (void)user;
    header *old = block ? (header *)block - 1 : NULL;
    const size_t old_size = old ? old->size : 0;
    pthread_mutex_lock(&counting);
    header *fresh =
        ++allocated.calls == allocated.failing_call ? NULL : realloc(old, sizeof *old + size);
    if (fresh) {
        fresh->size = size;
        allocated.live_blocks += !block;
        allocated.live_bytes += size - old_size;
        if (allocated.live_bytes > allocated.peak_bytes)
            allocated.peak_bytes = allocated.live_bytes;
    }
    pthread_mutex_unlock(&counting);
    return fresh ? fresh + 1 : NULL;
}

static void count_release(void *user, void *block) {
    (void)user;
    header *old = (header *)block - 1;
    pthread_mutex_lock(&counting);
    allocated.live_blocks--;
    allocated.live_bytes -= old->size;
    pthread_mutex_unlock(&counting);
    free(old);
}

static void gather_note(void *user, const char *message) {
    (void)user;
    const size_t used = strlen(notes);
    snprintf(notes + used, sizeof notes - used, "%s\n", message);
}

static void release_context(void *object) {
    glia_context_free(object);
}

glia_context *context_with_threads(size_t threads) {
    glia_context_options options = glia_context_options_default();
    options.threads = threads;
    options.allocator = (glia_allocator){count_reallocate, count_release, NULL};
    options.note = gather_note;
    glia_context *made = glia_context_new(&options, &error);
    keep(made, release_context);
    return made;
}

int begin_case(void **state) {
    (void)state;
    memcpy(random_state, (unsigned short[]){1, 2, 3}, sizeof random_state);
    allocated = (allocations){0};
    notes[0] = '\0';
    context = context_with_threads(2);
    return 0;
}

const void *keeping_mark(void) {
    return latest;
}

void release_since(const void *mark) {
    while (latest && latest != mark) {
        kept *entry = latest;
        latest = entry->next;
        entry->release(entry->object);
        free(entry);
    }
}

int end_case(void **state) {
    (void)state;
    release_since(NULL);
    setlocale(LC_ALL, "C");
    if (allocated.live_blocks > 0)
        print_error("%zu blocks were never freed\n", allocated.live_blocks);
    return allocated.live_blocks > 0;
}

void keep(void *object, void (*release)(void *object)) {
    assert_ok(object);
    kept *entry = malloc(sizeof *entry);
    assert_ok(entry);
    *entry = (kept){object, release, latest};
    latest = entry;
}

void stop(const char *file, int line, const char *format, ...) {
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s:%d: %s\n", file, line, message);
    _fail(file, line);
    abort();
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part))
        stop(file, line, "\"%s\" is not in \"%s\"", part, text ? text : "(NULL)");
}

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance))
        stop(file, line, "%.17g is not within %g of %.17g", actual, tolerance, expected);
}

void check_failure(bool failed, glia_status status, const char *part, const char *file, int line) {
    if (!failed || error.code != status)
        stop(file, line, "expected status %d with \"%s\", got %d: %s", status, part, error.code,
             error.message);
    check_contains(error.message, part, file, line);
}

double uniform(double low, double high) {
    return low + (high - low) * erand48(random_state);
}

size_t below(size_t limit) {
    return (size_t)uniform(0, (double)limit);
}

void use_czech_locale(void) {
    if (!setlocale(LC_ALL, "cs_CZ.UTF-8"))
        skip();
    assert_string_equal(text_of("%.1f", 1.5), "1,5");
}
