/* The tool, run as a user runs it. */
#include "support/support.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define FRUIT TESTS_FOLDER "/../examples/data/fruit-"

static const char *out;
static const char *err;

/* Starts the shell on a command line for the tool; `terminal` takes its standard error if set. */
static pid_t start(const char *arguments, const char *terminal) {
    const char *line =
        text_of("exec '%s' >out.txt 2>%s %s", TOOL, terminal ? terminal : "err.txt", arguments);
    const pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", line, (char *)NULL);
        _exit(127);
    }
    return child;
}

static int finish(pid_t child) {
    int status = -1;
    waitpid(child, &status, 0);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void glia(int status, const char *arguments) {
    const int actual = finish(start(arguments, NULL));
    out = read_bytes("out.txt", NULL);
    err = read_bytes("err.txt", NULL);
    if (actual != status)
        STOP("glia %s ended with %d: %s", arguments, actual, err);
}

static double result(const char *name) {
    const char *line = strstr(text_of("\n%s", out), text_of("\n%s: ", name));
    if (!line)
        STOP("no %s in %s", name, out);
    return strtod(line + strlen(name) + 3, NULL);
}

static size_t count_lines(const char *text) {
    size_t lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

TEST(a_table_is_trained_on_scored_and_predicted_with_no_options) {
    glia(0, "train '" FRUIT "train.csv' -o m.glia");
    assert_true(result("rows") == 400 && result("columns") == 5 && result("train_seconds") >= 0);
    assert_contains(out, "task: classification\ntarget: fruit\nclasses: 4\n");
    assert_string_equal(err, "");
    glia(0, "eval m.glia '" FRUIT "test.csv'");
    assert_true(result("rows") == 100 && result("accuracy") > 0.9 && result("roc_auc") > 0.95);
    assert_contains(out, "actual \\ predicted  apple  lemon  orange  pear\n");
    glia(0, "predict m.glia - --probabilities <'" FRUIT "test.csv'");
    assert_contains(out, "prediction,p_apple,p_lemon,p_orange,p_pear\n");
    assert_int_equal(count_lines(out), 101);
    const char *printed = out;
    glia(0, "predict m.glia '" FRUIT "test.csv' -o answers.csv --probabilities --threads 1");
    assert_string_equal(read_bytes("answers.csv", NULL), printed);
    glia(0, "info m.glia --history");
    assert_contains(out, "--optimizer         adamw\n");
    assert_contains(out, "epoch          loss\n");
}

TEST(numbers_get_their_own_scores_and_a_model_can_be_piped) {
    write_text("square.csv", "x,y,z\n0,0,1\n1,1,3\n2,4,5\n3,9,7\n4,16,9\n");
    glia(0, "train square.csv --target y,z --validation-data square.csv -o - >piped.glia");
    assert_contains(err, "task: regression");
    glia(0, "eval - square.csv <piped.glia");
    assert_true(result("r2") > 0.99 && result("mae") <= result("rmse"));
    assert_contains(out, "target       rmse        mae         r2\ny ");
}

TEST(images_take_their_labels_from_a_second_file) {
    write_bytes("images", "\0\0\x08\3\0\0\0\3\0\0\0\1\0\0\0\2\xff\0\0\xff\xff\xff", 22);
    write_bytes("labels", "\0\0\x08\1\0\0\0\3\4\5\6", 11);
    glia(0, "train images --labels labels --layers 16 -o i.glia");
    glia(0, "predict i.glia images");
    assert_string_equal(out, "prediction\n4\n5\n6\n");
    write_text("log", "earlier\n");
    glia(0, "predict i.glia images -o /dev/stdout >>log");
    assert_contains(read_bytes("log", NULL), "earlier\nprediction\n4\n");
    glia(0, "info images --labels labels");
    assert_contains(out, "format: idx\nrows: 3\ncolumns: 3\nmissing: 0\nshape: 1x2\n");
}

TEST(wrong_usage_ends_with_2_and_failure_with_1) {
    write_text("t.csv", "x,y\n1,a\n2,b\n");
    glia(0, "train t.csv -o t.glia --model perceptron");
    const struct {
        int status;
        const char *arguments, *message;
    } cases[] = {{2, "", "Usage"},
                 {2, "fly", "no command \"fly\""},
                 {2, "train t.csv", "-o"},
                 {2, "eval t.glia", "usage: glia eval MODEL DATA"},
                 {2, "eval t.csv t.glia", "must come before the data"},
                 {2, "train t.csv -o n --colour red", "no option --colour"},
                 {2, "train t.csv -o n --epochs", "--epochs needs a value"},
                 {2, "train t.csv -o n --epochs many", "--epochs must be a whole number"},
                 {2, "train t.csv -o n --ignore x --ignore y", "given twice"},
                 {2, "train t.csv -o n --model tree", "one of mlp|"},
                 {2, "train t.csv -o n --model perceptron --layers 3", "does not apply"},
                 {2, "train t.csv -o n --threads 0", "--threads"},
                 {2, "predict t.glia t.csv --epochs 3", "does not apply to glia predict"},
                 {2, "train t.csv -o ./t.csv", "would destroy"},
                 {2, "predict t.glia t.csv -o t.glia", "would destroy"},
                 {2, "train - -o t.csv <t.csv", "would destroy"},
                 {2, "train t.csv -o n.onnx", "glia convert"},
                 {2, "train t.csv --textbook yes -o n", "\"yes\" is one argument too many"},
                 {2, "eval t.glia t.glia", "is a model, not data"},
                 {2, "cv t.csv --folds 2 --search model=svm", "run it once for each"},
                 {1, "train t.csv -o no/such", "cannot write no/such"},
                 {1, "train absent.csv -o n", "cannot open absent.csv"},
                 {1, "train t.csv -o n --target z", "no column \"z\""},
                 {1, "eval t.csv t.csv", "not a glia model"},
                 {1, "predict t.glia t.csv >/dev/full", "cannot write standard output"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        glia(cases[i].status, cases[i].arguments);
        assert_contains(err, cases[i].message);
    }
    assert_int_not_equal(access("n", F_OK), 0);
    assert_string_equal(read_bytes("t.csv", NULL), "x,y\n1,a\n2,b\n");
}

TEST(an_svm_shows_its_machines_and_writes_its_decision_values) {
    write_text("rows", "1 1:0\n2 1:2\n3 1:6\n");
    glia(0, "train rows --model svm --kernel linear --c 9 --scale none --probabilities -o m.glia");
    assert_contains(out, "converged: yes\nsupport_vectors: 3\n");
    glia(0, "info m.glia --support");
    assert_contains(out, "2 vs 1          2             -1            -0.5              2\n");
    assert_contains(out, "3 vs 2          3          0.125\n");
    glia(0, "predict m.glia rows --decisions --probabilities");
    assert_contains(out, "prediction,p_1,p_2,p_3,d_2_vs_1,d_3_vs_1,d_3_vs_2\n1,");
    assert_contains(out, ",-1,-1,-2\n2,");
}

TEST(a_spreadsheet_is_validated_searched_and_explained) {
    const char *loans = "'" TESTS_FOLDER "/../examples/data/loans.csv'";
    glia(0, text_of("cv %s --model logistic --search 'l2=1e6|1' --score log_loss --threshold 0.3 "
                    "-o m.glia",
                    loans));
    assert_contains(out, "folds: 5\nbest: --l2 1\nscore: log_loss\n");
    assert_true(result("roc_auc") > 0.7 && result("baseline_accuracy") > 0.5);
    assert_int_equal(count_lines(err), 3);
    glia(0, "info m.glia");
    assert_true(result("threshold") == 0.3 && result("training_rows") == 600);
    glia(0, text_of("eval m.glia %s --importance", loans));
    assert_contains(out, "importance  column\n");
    glia(0, text_of("predict m.glia %s --keep applicant --threshold 0.0001", loans));
    assert_contains(out, "Applicant,prediction\nA-1001,yes\nA-1002,yes\n");
    glia(0, text_of("report m.glia %s -o -", loans));
    assert_contains(out, "<h1>m.glia on loans.csv</h1>");
    glia(0, text_of("report m.glia %s --picture roc --title T -o -", loans));
    assert_contains(out, "false positive rate");
    glia(2, text_of("cv %s --folds many", loans));
}

TEST(a_series_is_forecast_beside_the_naive_guess) {
    const char *text = "month,sales\n";
    for (int month = 119; month >= 0; month--)
        text = text_of("%s%d-%02d,%d\n", text, 2010 + month / 12, month % 12 + 1,
                       month + 20 * (month % 4));
    write_text("sales.csv", text);
    glia(0, "forecast sales.csv --horizon 2 --plot sales.svg");
    assert_contains(read_bytes("sales.svg", NULL), ">2014</text>");
    assert_contains(out, "last_date: 2019-12-01\nlast_value: 179\n");
    assert_contains(out, "verdict: better than repeating");
    assert_near(strtod(strstr(out, "\n   2 ") + 6, NULL), 141, 0.01);
    glia(0, "forecast sales.csv --direction --model svm --window 5");
    assert_contains(out, "direction: down\n");
}

TEST(a_model_of_another_library_serves_every_command) {
    const char *model = "'" TESTS_FOLDER "/exchange/fixtures/fann-scaled.net'";
    const char *rows = "'" TESTS_FOLDER "/exchange/fixtures/fann-scaled.net.rows'";
    glia(0, text_of("info %s", model));
    assert_contains(out, "model: fann\n");
    glia(0, text_of("convert %s --inputs a,b,c -o m.glia", model));
    glia(0, text_of("eval m.glia %s", rows));
    assert_true(result("rmse") < 1e-3);
    write_text("new.csv", "a,b,c,y,z\n1,2,3,100,120\n0,1,0,110,105\n");
    glia(0, text_of("eval %s new.csv", model));
    const double before = result("rmse");
    glia(0, text_of("train new.csv --from %s --epochs 200 -o tuned.glia", model));
    glia(0, "eval tuned.glia new.csv");
    assert_true(result("rmse") < before / 2);
    glia(0, "convert m.glia -o net.c --prefix pump");
    assert_contains(read_bytes("net.h", NULL), "PUMP_INPUT_C = 2,");
    glia(2, "convert m.glia -o m.glia");
}

TEST(every_command_has_help_and_every_option_a_flag_and_a_line_in_the_manual) {
    const char *const commands[] = {"predict",  "eval",    "info",   "cv",
                                    "forecast", "convert", "report", "train"};
    const char *manual = text_of("%s%s", read_bytes(TESTS_FOLDER "/../docs/training.md", NULL),
                                 read_bytes(TESTS_FOLDER "/../docs/models.md", NULL));
    for (size_t i = 0; i < COUNT(commands); i++) {
        glia(0, text_of("%s --help", commands[i]));
        assert_contains(out, text_of("Examples:\n  glia %s ", commands[i]));
    }
    for (size_t i = 0; glia_options_describe(i); i++) {
        assert_contains(out, text_of("  --%s ", glia_options_describe(i)->name));
        if (!strstr(manual, text_of("`--%s", glia_options_describe(i)->name)))
            STOP("--%s is not in the manual", glia_options_describe(i)->name);
    }
    glia(0, "--man");
    for (size_t i = 0; i < COUNT(commands); i++)
        assert_contains(out, text_of("\n.SS %s\n", commands[i]));
    assert_contains(out, ".TP\n\\fB\\-\\-learning\\-rate\\fR");
    glia(0, "--version");
    assert_contains(out, "glia " GLIA_VERSION);
}

TEST(users_text_cannot_drive_the_terminal) {
    const char *const commands[] = {"train odd.csv -o odd.glia", "info odd.csv", "info odd.glia",
                                    "eval odd.glia odd.csv"};
    write_text("odd.csv", "x\033[1m,y\033[2J\n1,a\033[0m\n2,b\xc2\x9b\n");
    for (size_t i = 0; i < COUNT(commands); i++) {
        glia(0, commands[i]);
        assert_true(strstr(out, "?[") && !strpbrk(out, "\033\x9b"));
    }
}

/* Reads a terminal until `awaited` has been shown. */
static void await(int terminal, const char *awaited) {
    char shown[8192] = "";
    for (size_t used = 0; !strstr(shown, awaited);) {
        const bool ready = poll(&(struct pollfd){terminal, POLLIN, 0}, 1, 100000) == 1;
        const ssize_t got = ready ? read(terminal, shown + used, sizeof shown - 1 - used) : 0;
        if (got <= 0)
            STOP("\"%s\" never came: %s", awaited, shown);
        used += (size_t)got;
    }
}

TEST(ctrl_c_keeps_the_work_and_the_older_files) {
    const char *arguments = "train '" FRUIT "train.csv' --layers 8 --epochs 100000000 -o old.glia";
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    write_text("old.glia", "older model");
    write_text("old.glia.checkpoint", "older checkpoint");
    const int kept_open = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    size_t epochs = 0;
    for (int run = 0; run < 2; run++) {
        const pid_t child =
            start(text_of("%s %s", arguments, run ? "--resume old.glia.checkpoint2" : ""),
                  ptsname(terminal));
        await(terminal, "]   0%  epoch ");
        kill(child, SIGINT);
        await(terminal, "--resume old.glia.checkpoint2");
        assert_int_equal(finish(child), 1);
        glia(0, "info old.glia.checkpoint2");
        assert_contains(out, "stopped: interrupted");
        assert_true(result("epochs") > (double)epochs);
        epochs = (size_t)result("epochs");
    }
    close(kept_open);
    close(terminal);
    assert_string_equal(read_bytes("old.glia", NULL), "older model");
    assert_string_equal(read_bytes("old.glia.checkpoint", NULL), "older checkpoint");
}

TEST(info_shows_coefficients_by_name_in_the_users_units) {
    write_text("line.csv", "year,kind,y\n2000,a,3\n2001,a,5\n2002,b\x1b,8\n2004,b\x1b,12\n");
    glia(0, "train line.csv --model linear -o m.glia");
    glia(0, "info m.glia");
    assert_contains(
        out,
        "coefficient               y\n(intercept)         -3996.5\nyear                      2\n"
        "kind=a                 -0.5\nkind=b?                 0.5\n");
    glia(0, "train line.csv --layers 2 -o m.glia");
    glia(2, "info m.glia --coefficients");
    glia(0, "info m.glia --weights");
    assert_contains(out, "\nlayer 2, 1:identity\ninput 1 ");
}

TEST(a_textbook_perceptron_says_whether_it_separated_the_rows) {
    write_text("and.data", "4 2 1\n0 0 0\n0 1 0\n1 0 0\n1 1 1\n");
    glia(0, "train and.data --model perceptron --textbook -o m.glia");
    assert_contains(out, "separated: yes\nmistakes: 0\n");
    write_text("xor.data", "4 2 1\n0 0 0\n0 1 1\n1 0 1\n1 1 0\n");
    glia(0, "train xor.data --textbook --model perceptron -o m.glia");
    assert_contains(out, "separated: no\n");
    assert_contains(err, "has not separated the rows");
    glia(2, "predict m.glia xor.data --encode");
    assert_contains(err, "only an autoencoder");
}

TEST(decoding_an_autoencoders_codes_gives_its_reconstruction) {
    write_text("rows.csv", "size,kind\n1,a\n2,a\n7,b\n8,b\n");
    glia(0, "train rows.csv --model autoencoder --noise 0.01 -o m.glia");
    glia(0, "eval m.glia rows.csv");
    assert_true(result("reconstruction_error") < 0.01);
    glia(0, "predict m.glia rows.csv");
    assert_contains(out, "reconstruction_error,prediction_size,prediction_kind\n");
    const double size = strtod(strchr(strchr(out, '\n'), ',') + 1, NULL);
    glia(0, "predict m.glia rows.csv --encode -o codes.csv");
    glia(0, "predict m.glia codes.csv --decode");
    assert_int_equal(count_lines(out), 5);
    assert_near(strtod(strchr(out, '\n'), NULL), size, 1e-4);
    assert_contains(out, ",b\n");
}

TEST(a_map_segments_rows_and_says_how_the_segments_differ) {
    write_text("rows.csv", "spent,plan\n1,a\n2,a\n3,a\n,a\n20,b\n22,b\n");
    glia(0, "train rows.csv --model som --clusters 2 --grid 3x2 --topology hexagonal -o m.glia");
    assert_contains(out, "task: clustering\n");
    assert_contains(out, "rows              6                  4                  2\n");
    assert_contains(out, "spent           9.6           2 (-0.8)          21 (+1.2)\n");
    assert_contains(out, "plan=b        33.3%        0.0% ( -33)      100.0% ( +67)\n");
    const double trained = result("quantization_error");
    glia(0, "eval m.glia rows.csv");
    assert_near(result("quantization_error"), trained, 1e-5);
    glia(0, "predict m.glia rows.csv");
    assert_contains(out, "prediction,unit,x,y,distance,cluster\n0,");
    glia(0, "info m.glia --codebook");
    assert_contains(out, "\nu-matrix\n");
    assert_contains(out, "unit           spent          plan=a");
}

TEST(an_rbf_network_takes_its_centres_from_a_file) {
    write_text("rows.csv", "x,z,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n");
    write_text("centres.csv", "z,x\n0,0\n1,1\n");
    glia(0, "train rows.csv --model rbf --center-data centres.csv --width 0.7 --scale none --l2 0 "
            "-o m.glia");
    glia(0, "eval m.glia rows.csv");
    assert_near(result("accuracy"), 1, 0);
    glia(0, "info m.glia --codebook");
    assert_contains(out, "      1             0.7               1               1\n");
    glia(2, "train rows.csv --center-data centres.csv -o m.glia");
}

RUN_TESTS(CASE(a_table_is_trained_on_scored_and_predicted_with_no_options),
          CASE(numbers_get_their_own_scores_and_a_model_can_be_piped),
          CASE(images_take_their_labels_from_a_second_file),
          CASE(wrong_usage_ends_with_2_and_failure_with_1),
          CASE(an_svm_shows_its_machines_and_writes_its_decision_values),
          CASE(a_spreadsheet_is_validated_searched_and_explained),
          CASE(a_series_is_forecast_beside_the_naive_guess),
          CASE(a_model_of_another_library_serves_every_command),
          CASE(every_command_has_help_and_every_option_a_flag_and_a_line_in_the_manual),
          CASE(users_text_cannot_drive_the_terminal),
          CASE(ctrl_c_keeps_the_work_and_the_older_files),
          CASE(info_shows_coefficients_by_name_in_the_users_units),
          CASE(a_textbook_perceptron_says_whether_it_separated_the_rows),
          CASE(decoding_an_autoencoders_codes_gives_its_reconstruction),
          CASE(a_map_segments_rows_and_says_how_the_segments_differ),
          CASE(an_rbf_network_takes_its_centres_from_a_file))
