/* Every form of every lane action has a meaning, and it is the oracle's. SEM_ROUNDS=N tries N times
 * as many operands. */
#include "testsuite/sem/forms.h"
#include "testsuite/sem/oracle.h"
#include "testsuite/unit/harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SHOWN = 20, WARPS_FOR_EACH_FORM = 48 };

static void consult_oracle(struct trial *trial)
{
    enum opcode opcode = trial->opcode;
    if (opcode == OP_cvt)
        expect_conversion(trial);
    else if (opcode_name(opcode)[0] == 'v')
        expect_video(trial);
    else if (opcode == OP_set || opcode == OP_setp || opcode == OP_selp || opcode == OP_slct ||
             opcode == OP_testp)
        expect_comparison(trial);
    else if (opcode != OP_mov && written_type(trial, 0)->format)
        expect_real(trial);
    else
        expect_integer(trial);
}

static bool agrees(const struct trial *trial, const struct warp_values *values, unsigned lane)
{
    const struct decoded *decoded = trial->decoded;
    for (unsigned i = 0; i < decoded->output_count; i++) {
        uint128 got = value_in_lane(values->out[i], decoded->outputs[i].type, lane);
        if ((got > trial->out[i] ? got - trial->out[i] : trial->out[i] - got) > trial->tolerance)
            return false;
    }
    const struct reference_type *result = reference_type(decoded->outputs->type);
    if (trial->opcode != OP_cvt || type_bits(decoded->outputs->type) >= 32)
        return true;
    /* cvt must fill the rest of the word. */
    return values->out[0]->lane[lane] ==
           (uint32_t)part(trial->out[0], 0, type_bits(decoded->outputs->type), result->is_signed);
}

static bool holds_for_warp(const struct statement_case *statement, uint64_t seed, bool is_quiet)
{
    const struct decoded *decoded = &statement->decoded;
    static struct warp_values values;
    fill_inputs(decoded, seed, &values);
    run_case(decoded, &values, seed % 2);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        struct trial trial = {.decoded = decoded, .opcode = decoded->signature->opcode};
        for (unsigned i = 0; i < decoded->input_count; i++)
            trial.in[i] = value_in_lane(values.in[i], decoded->inputs[i].type, lane) ^
                          decoded->inputs[i].is_inverted;
        consult_oracle(&trial);
        if (agrees(&trial, &values, lane))
            continue;
        if (!is_quiet) {
            printf("\n%s", statement->text);
            show_lane(decoded, &values, lane);
            printf(", not %" PRIx64 " %" PRIx64, (uint64_t)trial.out[0], (uint64_t)trial.out[1]);
        }
        return false;
    }
    return true;
}

/* The mnemonics of one form of the table share its warps, but each has one at least. */
static unsigned warps_for(const struct case_list *list, uint32_t first, uint32_t *end)
{
    const struct statement_case *cases = list->cases.items;
    for (*end = first; *end < list->cases.count &&
                       cases[*end].decoded.signature->form == cases[first].decoded.signature->form;)
        ++*end;
    const char *rounds = getenv("SEM_ROUNDS");
    return (1 + WARPS_FOR_EACH_FORM / (*end - first)) *
           (rounds ? (unsigned)strtoul(rounds, NULL, 10) : 1);
}

static void every_form_agrees_with_the_oracle(void)
{
    struct case_list list = list_cases(
        &(struct case_request){.platform.dialect = DIALECT_LLVM_2011, .wants = is_lane_action});
    bool is_seen[ACTION_COUNT] = {0};
    unsigned failures = 0, warps = 0;
    uint64_t seed = 1;
    for (uint32_t i = 0, end = 0; i < list.cases.count; i++) {
        warps = i == end ? warps_for(&list, i, &end) : warps;
        is_seen[list.cases.items[i].decoded.action] = true;
        bool holds = true;
        for (unsigned warp = 0; warp < warps && holds; warp++)
            holds = holds_for_warp(&list.cases.items[i], test_random(&seed), failures >= MAX_SHOWN);
        failures += !holds;
    }
    printf("%u of %u statements differ ", failures, list.cases.count);
    CU_ASSERT_EQUAL(failures, 0);
    for (enum action action = 0; action < ACTION_COUNT; action++)
        CU_ASSERT_EQUAL(is_seen[action], is_lane_action(action));
}

int main(void)
{
    static const struct test tests[] = {TEST(every_form_agrees_with_the_oracle)};
    return RUN_TESTS("sem values", tests);
}
