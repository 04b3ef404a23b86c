/* McCulloch-Pitts neurons, and the networks built from tables and formulas. */
#include "support/support.h"

/* The model must give `table` for every row, one at a time and in a batch. */
static void check_table(glia_model *built, const bool *table, size_t inputs, size_t outputs) {
    const void *mark = keeping_mark();
    const glia_model *model = reloaded(keep_model(built));
    const size_t rows = (size_t)1 << inputs;
    float *x = zeroed(rows * inputs, sizeof *x);
    for (size_t i = 0; i < rows * inputs; i++)
        x[i] = (float)(i / inputs >> (inputs - 1 - i % inputs) & 1);
    glia_runner *runner = keep_runner(glia_runner_new(model, &error));
    const double *batch = predict(model, wrap(x, NULL, rows, inputs, 0))->values;
    for (size_t i = 0; i < rows * outputs; i++) {
        assert_near(glia_runner_run(runner, x + i / outputs * inputs)[i % outputs], table[i], 0);
        assert_near(batch[i], table[i], 0);
    }
    release_since(mark);
}

static const char *formula_of(const bool *table, size_t inputs) {
    const char *formula = "0";
    for (size_t row = 0; row < (size_t)1 << inputs; row++)
        for (size_t j = 0; table[row] && j < inputs; j++)
            formula = text_of("%s%s%s%c", formula, j ? " & " : " | ",
                              row >> (inputs - 1 - j) & 1 ? "" : "!", (int)('a' + j));
    return formula;
}

TEST(every_function_of_up_to_three_inputs_from_its_table_and_its_formula) {
    const char *const names[] = {NULL, "a", "a,b", "a,b,c"};
    for (size_t inputs = 1; inputs <= 3; inputs++) {
        for (unsigned function = 0; function < 1U << (1U << inputs); function++) {
            bool table[8];
            for (size_t row = 0; row < COUNT(table); row++)
                table[row] = function >> row & 1;
            check_table(glia_logic_table(context, table, inputs, 1, &error), table, inputs, 1);
            check_table(
                glia_logic_formula(context, formula_of(table, inputs), names[inputs], &error),
                table, inputs, 1);
        }
    }
}

TEST(random_larger_tables_with_several_outputs) {
    for (size_t inputs = 4; inputs <= 10; inputs++) {
        const size_t outputs = 1 + below(3);
        bool *table = zeroed(outputs << inputs, sizeof *table);
        for (size_t i = 0; i < outputs << inputs; i++)
            table[i] = below(3) == 0;
        check_table(glia_logic_table(context, table, inputs, outputs, &error), table, inputs,
                    outputs);
    }
}

/* Terms may repeat a name, and so contradict themselves. */
TEST(random_larger_formulas) {
    for (int round = 0; round < 60; round++) {
        bool table[128] = {false};
        const char *formula = "0";
        for (size_t terms = 1 + below(6); terms > 0; terms--) {
            size_t needs[2] = {0, 0};
            for (size_t i = 0, count = 1 + below(6); i < count; i++) {
                const size_t input = below(7);
                const size_t value = below(2);
                needs[value] |= (size_t)64 >> input;
                formula = text_of("%s%s%sx%zu", formula, i ? "*" : " + ", value ? "" : "~", input);
            }
            for (size_t row = 0; row < COUNT(table); row++)
                table[row] |= (row & needs[1]) == needs[1] && (row & needs[0]) == 0;
        }
        check_table(glia_logic_formula(context, formula, "x0,x1,x2,x3,x4,x5,x6", &error), table, 7,
                    1);
    }
}

TEST(formulas_as_people_write_them) {
    const bool table[] = {0, 1, 1, 0};
    const char *const spellings[] = {"(a && !b) || (!a && b)", "a AND not b Or NOT a and b",
                                     "(α ∧ ¬β) ∨ (¬α∧β)",      "((a·~b)+(!!!a&(b&1)))",
                                     "a & !b | (0 | !a & b)",  "x_1&!x2\n|!x_1&x2&!0"};
    for (size_t i = 0; i < COUNT(spellings); i++)
        check_table(glia_logic_formula(context, spellings[i], NULL, &error), table, 2, 1);
    const glia_model *model = keep_model(glia_logic_formula(context, "rain & !roof", NULL, &error));
    assert_near(predict(model, csv("roof,rain\n0,1\n"))->values[0], 1, 0);
    assert_near(evaluate(model, csv("roof,rain,wet\n0,1,1\n1,1,1\n"))->mae, 0.5, 0);
}

TEST(a_formula_that_is_not_in_normal_form_is_refused_at_its_place) {
    const char *const refusals[][2] = {{"a & (b | c)", "at \"| c)\": it must be an OR of ANDs"},
                                       {"(a | b) & c", "at \"& c\""},
                                       {"a | ((b | c) & a)", "OR of ANDs"},
                                       {"((a | b)) & c", "OR of ANDs"},
                                       {"a & ((b) | c)", "OR of ANDs"},
                                       {"a & (b & c | a)", "OR of ANDs"},
                                       {"(a | (b & c)) & a", "OR of ANDs"},
                                       {"!(a & b)", "NOT only before a name"},
                                       {"a b", "at \"b\": & or | is needed"},
                                       {"a ^ b", "at \"^ b\""},
                                       {"a &", "at the end"},
                                       {"", "a name is needed"},
                                       {"(a", "brackets"},
                                       {"a)", "brackets"},
                                       {"a & d", "not among the inputs"}};
    for (size_t i = 0; i < COUNT(refusals); i++)
        assert_fails(glia_logic_formula(context, refusals[i][0], "a,b,c", &error),
                     GLIA_ERROR_ARGUMENT, refusals[i][1]);
    assert_fails(glia_logic_formula(context, "a", "a,a", &error), GLIA_ERROR_ARGUMENT,
                 "different name");
    assert_fails(glia_logic_formula(context, "1", NULL, &error), GLIA_ERROR_ARGUMENT, "no input");
    assert_fails(glia_logic_table(context, (const bool[]){0}, 64, 1, &error), GLIA_ERROR_LIMIT,
                 "at most 20");
}

TEST(gates_of_any_width) {
    for (size_t inputs = 1; inputs <= 5; inputs++) {
        bool tables[3][32];
        for (size_t row = 0; row < 32; row++) {
            tables[GLIA_GATE_AND][row] = row + 1 == (size_t)1 << inputs;
            tables[GLIA_GATE_OR][row] = row > 0;
            tables[GLIA_GATE_NOT][row] = row == 0;
        }
        for (int gate = 0; gate < 3; gate++)
            check_table(glia_logic_gate(context, (glia_gate)gate, inputs, &error), tables[gate],
                        inputs, 1);
    }
}

/* Tenths are not exact in binary, and yet 0.1 + 0.2 must reach 0.3. */
TEST(a_neuron_fires_when_its_sum_reaches_the_threshold) {
    for (int round = 0; round < 400; round++) {
        const double unit = round % 2 ? 1 : 10;
        const int threshold = (int)below(21) - 10;
        int whole[4];
        double weights[4];
        bool table[16];
        for (size_t j = 0; j < 4; j++) {
            whole[j] = (int)below(19) - 9;
            weights[j] = whole[j] / unit;
        }
        for (int row = 0; row < 16; row++)
            table[row] = (row >> 3) * whole[0] + (row >> 2 & 1) * whole[1] +
                             (row >> 1 & 1) * whole[2] + (row & 1) * whole[3] >=
                         threshold;
        check_table(glia_logic_neuron(context, weights, 4, threshold / unit, &error), table, 4, 1);
    }
    assert_fails(glia_logic_neuron(context, (const double[]){NAN}, 1, 0, &error),
                 GLIA_ERROR_ARGUMENT, "must add up");
}

RUN_TESTS(CASE(every_function_of_up_to_three_inputs_from_its_table_and_its_formula),
          CASE(random_larger_tables_with_several_outputs), CASE(random_larger_formulas),
          CASE(formulas_as_people_write_them),
          CASE(a_formula_that_is_not_in_normal_form_is_refused_at_its_place),
          CASE(gates_of_any_width), CASE(a_neuron_fires_when_its_sum_reaches_the_threshold))
