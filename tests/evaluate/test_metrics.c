#include "support/support.h"

#include "evaluate/metrics.h"

TEST(regression_scores_match_a_worked_example) {
    const glia_scores scores =
        glia_score_numbers((const double[]){1e9 + 1, NAN, 1e9 + 2, 1e9 + 6},
                           (const double[]){1e9 + 2, 0, 1e9 + 2, 1e9 + 3}, 4);
    assert_int_equal(scores.rows, 3);
    assert_near(scores.rmse, sqrt(10.0 / 3), 1e-12);
    assert_near(scores.mae, 4.0 / 3, 1e-12);
    assert_near(scores.r2, 1 - 10.0 / 14, 1e-7);
    assert_true(isnan(scores.accuracy));
    assert_true(isnan(glia_score_numbers((const double[]){2, 2}, (const double[]){1, 3}, 2).r2));
}

static void release_arena(void *arena) {
    glia_arena_free(arena);
}

static glia_scores score(glia_class_results results) {
    glia_arena *arena = glia_new_object(context, sizeof *arena, &error);
    glia_scores scores;
    keep(arena, release_arena);
    results.labels = (const char *const[]){"a", "b", "c", "d"};
    results.stride = results.classes;
    assert_ok(glia_score_classes(&scores, arena, &results, &error));
    return scores;
}

/* Class c is predicted once but never occurs, and d does neither. One row's class is unknown. */
TEST(class_scores_match_a_worked_example) {
    const glia_scores scores =
        score((glia_class_results){.rows = 7,
                                   .classes = 4,
                                   .actual = (const double[]){0, 0, 0, 1, 1, -1, NAN},
                                   .predicted = (const double[]){0, 0, 1, 1, 2, 1, 3}});
    const size_t confusion[16] = {2, 1, 0, 0, 0, 1, 1, 0};
    assert_int_equal(scores.rows, 6);
    assert_memory_equal(scores.confusion, confusion, sizeof confusion);
    assert_near(scores.accuracy, 0.5, 0);
    assert_near(scores.precision, (1 + 1.0 / 3 + 0) / 3, 1e-15);
    assert_near(scores.recall, (2.0 / 3 + 0.5 + 0) / 3, 1e-15);
    assert_near(scores.f1, (0.8 + 0.4 + 0) / 3, 1e-15);
    assert_true(isnan(scores.log_loss) && isnan(scores.roc_auc) && isnan(scores.rmse));
}

static double auc_by_pairs(const double *actual, const float *p, size_t rows, size_t own) {
    double wins = 0;
    double pairs = 0;
    for (size_t i = 0; i < rows * rows; i++) {
        const size_t positive = i / rows;
        const size_t negative = i % rows;
        if (actual[positive] == (double)own && actual[negative] != (double)own) {
            const float gap = p[3 * positive + own] - p[3 * negative + own];
            wins += gap > 0 ? 1 : gap == 0 ? 0.5 : 0;
            pairs++;
        }
    }
    return wins / pairs;
}

TEST(roc_auc_and_log_loss_match_their_definitions_with_ties) {
    for (size_t rows = 3; rows < 60; rows++) {
        double *actual = zeroed(rows, sizeof *actual);
        float *p = zeroed(3 * rows, sizeof *p);
        double loss = 0;
        for (size_t i = 0; i < rows; i++) {
            const size_t own = i < 3 ? i : below(3);
            actual[i] = (double)own;
            for (size_t k = 0; k < 3; k++)
                p[3 * i + k] = (float)below(5) / 4;
            loss -= log(fmax(p[3 * i + own], 0x1p-23)) / (double)rows;
        }
        const glia_scores scores = score((glia_class_results){rows, 3, NULL, actual, actual, p, 0});
        double mean = 0;
        for (size_t k = 0; k < 3; k++) {
            assert_near(scores.classes[k].roc_auc, auc_by_pairs(actual, p, rows, k), 1e-12);
            mean += auc_by_pairs(actual, p, rows, k) / 3;
        }
        assert_near(scores.roc_auc, mean, 1e-12);
        assert_near(scores.log_loss, loss, 1e-12);
    }
}

TEST(a_class_never_seen_counts_as_wrong_and_a_missing_one_not_at_all) {
    const glia_model *model = mlp(csv("x,y\n1,a\n2,b\n"), "");
    const glia_scores *scores = evaluate(model, csv("x,y\n1,a\n2,z\n2,\n"));
    assert_true(scores->rows == 2 && scores->accuracy == 0.5);
    assert_contains(notes, "such as \"z\", in 1 row; they count as wrong");
    assert_contains(notes, "leaving out 1 row ");
    assert_fails(glia_model_evaluate(model, csv("x,y\n1,\n"), &error), GLIA_ERROR_DATA,
                 "no row with a target");
}

TEST(several_targets_are_scored_apart_and_averaged) {
    const glia_model *zeros = network(1, "2", "init-range=0");
    const glia_scores *scores =
        evaluate(zeros, wrap((const float[]){0, 0}, (const float[]){1, 3, -1, -3}, 2, 1, 2));
    assert_true(scores->targets[0].mae == 1 && scores->targets[1].mae == 3 && scores->mae == 2);
}

TEST(with_several_classes_a_row_is_right_only_if_all_are) {
    const glia_data *data = csv("x,a,b\n1,0,0\n2,0,1\n3,1,0\n4,0,\n");
    const glia_scores *scores = evaluate(mlp(data, "target=a,b epochs=0 init-range=0"), data);
    assert_true(scores->accuracy == 0.5 && scores->targets[0].accuracy == 0.75);
}

RUN_TESTS(CASE(regression_scores_match_a_worked_example), CASE(class_scores_match_a_worked_example),
          CASE(roc_auc_and_log_loss_match_their_definitions_with_ties),
          CASE(a_class_never_seen_counts_as_wrong_and_a_missing_one_not_at_all),
          CASE(several_targets_are_scored_apart_and_averaged),
          CASE(with_several_classes_a_row_is_right_only_if_all_are))
