/* The LLVM IR parser and the code generator. */
#include "emit/normalize.h"
#include "gen/gen.h"
#include "testsuite/fuzz/fuzz.h"

void fuzz_one(struct input input)
{
    static const char *const targets[] = {"sm_52", "sm_75", "sm_90"};
    const char *target = targets[input.length % COUNT_OF(targets)];
    struct unit *unit = fuzz_unit(input, "input.ll");
    const struct module *module = gen_from_llvm(unit, target_find(target, strlen(target)));
    insist_sound_diagnostics(unit);
    insist(!module == (unit->diagnostics.errors != 0), "gen gives a module or an error");
    if (!module)
        return;
    struct buffer ptx = {.job = input.job};
    normalize_module(unit, module, &(struct normalize_options){0}, &ptx);
    struct unit *generated = fuzz_unit(input_from(&ptx), "generated.ptx");
    check_source(generated, &(struct check_options){0}, NULL);
    insist_no_errors(generated, "gen writes valid PTX");
}
