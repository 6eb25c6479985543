/* Inline asm and modules in Python. */
#include "api/check_unit.h"
#include "testsuite/fuzz/fuzz.h"

void fuzz_one(struct input input)
{
    struct unit *unit = fuzz_unit(input, "input.py");
    check_unit(unit, &(struct check_options){0}, NULL);
    insist_sound_diagnostics(unit);
}
