/* Rust's asm! and modules in its strings. */
#include "api/check_unit.h"
#include "testsuite/fuzz/fuzz.h"

void fuzz_one(struct input input)
{
    struct unit *unit = fuzz_unit(input, "input.rs");
    check_unit(unit, &(struct check_options){0}, NULL);
    insist_sound_diagnostics(unit);
}
