#include "support/test.h"

#include "core/wardrobe/sat.h"

enum { VARIABLES = 11, CLAUSES = 50 };

typedef struct formula {
    sr_literal clauses[CLAUSES][3];
    uint64_t most_steps;
    sr_answer answer;
    uint32_t solution; /* A bit for each variable, of which the first is that of SR_FALSE. */
} formula;

static formula random_formula(sr_random *random)
{
    formula self = {.most_steps = UINT64_MAX};
    for (uint32_t i = 0; i < 3 * CLAUSES; i++) {
        self.clauses[i / 3][i % 3] = sr_random_below(random, 2 * VARIABLES + 2);
    }
    return self;
}

static bool satisfies(const formula *self, uint32_t values)
{
    bool all = true;
    for (uint32_t i = 0; all && i < CLAUSES; i++) {
        all = false;
        for (uint32_t j = 0; j < 3; j++) {
            sr_literal literal = self->clauses[i][j];
            all |= (values >> literal / 2 & 1) != literal % 2;
        }
    }
    return all;
}

static sartor_status solve(const sartor_host *host, void *context)
{
    formula *self = context;
    sr_arena arena = sr_arena_make(host);
    sr_sat *sat = sr_sat_create(&arena);
    for (uint32_t i = 0; sat && i < VARIABLES; i++) {
        sr_sat_variable(sat, 0);
    }
    for (uint32_t i = 0; sat && i < CLAUSES; i++) {
        sr_sat_clause(sat, self->clauses[i][0], self->clauses[i][1], self->clauses[i][2]);
    }
    sartor_status status =
        sat ? sr_sat_solve(sat, self->most_steps, &self->answer, NULL) : SARTOR_ERROR_MEMORY;
    self->solution = 0;
    for (uint32_t i = 1; status == SARTOR_OK && i <= VARIABLES; i++) {
        self->solution |= (uint32_t)sr_sat_holds(sat, 2 * i) << i;
    }
    sr_arena_clear(&arena);
    return status;
}

static void it_agrees_with_trying_every_assignment(void **state)
{
    (void)state;
    sr_random random = {1};
    uint32_t solved = 0;
    for (uint32_t round = 0; round < 2000; round++) {
        formula self = random_formula(&random);
        bool solvable = false;
        for (uint32_t values = 0; !solvable && values < 2U << VARIABLES; values += 2) {
            solvable = satisfies(&self, values);
        }
        assert_ok(solve(NULL, &self));
        assert_int_equal(self.answer, solvable ? SR_SOLVED : SR_IMPOSSIBLE);
        assert_true(!solvable || satisfies(&self, self.solution));
        solved += solvable;
    }
    assert_in_range(solved, 400, 1800);
}

static void it_stops_when_steps_or_memory_run_out(void **state)
{
    (void)state;
    sr_random random = {2};
    for (uint32_t round = 0; round < 4; round++) {
        formula self = random_formula(&random);
        assert_survives_memory_failures(solve, &self);
    }
    formula self = random_formula(&random);
    self.most_steps = 1;
    assert_ok(solve(NULL, &self));
    assert_int_equal(self.answer, SR_UNDECIDED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_agrees_with_trying_every_assignment),
                                       cmocka_unit_test(it_stops_when_steps_or_memory_run_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
