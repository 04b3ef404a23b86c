/* cases/TARGET holds each fuzzer's seeds, and the inputs that once broke glia. */
#include "support/support.h"

#include "fuzz/targets.h"

#include <glob.h>
#include <libgen.h>

TEST(no_case_breaks_its_parser) {
    glob_t found;
    assert_int_equal(glob(TESTS_FOLDER "/fuzz/cases/*/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size;
        const char *bytes = read_bytes(found.gl_pathv[i], &size);
        fprintf(stderr, "%s\n", found.gl_pathv[i]);
        fuzz(basename(dirname(found.gl_pathv[i])), (const uint8_t *)bytes, size);
    }
    globfree(&found);
}

RUN_TESTS(CASE(no_case_breaks_its_parser))
