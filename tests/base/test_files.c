/* Replacing a file whole, and reading one that is gzipped. */
#include "support/support.h"

#include "base/sink.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

static void write_line(FILE *stream, const void *text) {
    fputs(text, stream);
}

static size_t count_files(const char *pattern) {
    glob_t found;
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

TEST(a_full_disk_leaves_the_older_model_whole) {
    const glia_model *older = network(3, "2", "");
    const glia_model *newer = network(100, "100", "");
    assert_ok(glia_model_save(older, "full.glia", &error));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, usual.rlim_max});
    const bool saved = glia_model_save(newer, "full.glia", &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(saved);
    assert_contains(error.message, "cannot write full.glia");
    assert_true(same_file(older, keep_model(glia_model_load(context, "full.glia", &error))));
    assert_int_equal(count_files("full.glia*"), 1);
}

static void write_and_die(FILE *stream, const void *text) {
    write_line(stream, text);
    fflush(stream);
    raise(SIGKILL);
}

TEST(a_kill_while_writing_leaves_the_older_file_whole) {
    write_text("killed", "older");
    const pid_t child = fork();
    if (child == 0)
        _exit(glia_write_file("killed", write_and_die, "ne", NULL));
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status));
    assert_string_equal(read_bytes("killed", NULL), "older");
}

TEST(links_and_permissions_are_kept) {
    struct stat status;
    assert_int_equal(chmod(write_text("real", "older"), 0640), 0);
    assert_int_equal(symlink("real", "link"), 0);
    assert_ok(glia_write_file("link", write_line, "newer", &error));
    assert_string_equal(read_bytes("real", NULL), "newer");
    assert_true(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat("real", &status) == 0 && (status.st_mode & 0777) == 0640);
}

TEST(a_missing_folder_or_file_is_named) {
    assert_fails(glia_write_file("no/such", write_line, "", &error), GLIA_ERROR_IO,
                 "cannot write no/such");
    assert_fails(glia_data_read(context, "absent.csv", NULL, &error), GLIA_ERROR_IO,
                 "cannot open absent.csv");
    assert_fails(glia_data_read(context, ".", NULL, &error), GLIA_ERROR_IO, "cannot read .");
}

static char *gzipped(const void *bytes, size_t size, size_t *packed_size) {
    gzFile file = gzopen("packed.gz", "wb");
    assert_int_equal(gzwrite(file, bytes, (unsigned)size), size);
    assert_int_equal(gzclose(file), Z_OK);
    return read_bytes("packed.gz", packed_size);
}

static void check_gzip(const char *content, size_t content_size) {
    size_t size;
    char *bytes = gzipped(content, content_size, &size);
    assert_int_equal(
        glia_data_describe(keep_data(glia_data_read(context, "packed.gz", NULL, &error))).rows, 3);
    for (size_t cut = 2; cut < size; cut++)
        assert_fails(glia_data_read(context, write_bytes("cut.gz", bytes, cut), NULL, &error),
                     GLIA_ERROR_FORMAT, "cut.gz: the gzip file is cut off");
    bytes[size - 6] ^= 1;
    assert_fails(glia_data_read(context, write_bytes("bad.gz", bytes, size), NULL, &error),
                 GLIA_ERROR_FORMAT, "bad.gz: the gzip file is damaged");
}

TEST(a_gzip_file_that_is_cut_anywhere_is_refused) {
    const char table[] = "a,b\n1,2\n3,4\n5,6\n";
    const char idx[] = "\0\0\x08\1\0\0\0\3abc";
    check_gzip(table, sizeof table - 1);
    check_gzip(idx, sizeof idx - 1);
}

RUN_TESTS(CASE(a_full_disk_leaves_the_older_model_whole),
          CASE(a_kill_while_writing_leaves_the_older_file_whole),
          CASE(links_and_permissions_are_kept), CASE(a_missing_folder_or_file_is_named),
          CASE(a_gzip_file_that_is_cut_anywhere_is_refused))
