/* The PTX parser, the checks and every lint; then the fixes, or cfg, normalize and diff. */
#include "api/check_unit.h"
#include "api/fix.h"
#include "emit/diff/diff.h"
#include "emit/normalize.h"
#include "flow/dot.h"
#include "testsuite/fuzz/fuzz.h"

static struct buffer normalized(struct input input, const struct check_options *checking,
                                const struct normalize_options *options, const char *property)
{
    struct unit *unit = fuzz_unit(input, "input.ptx");
    struct buffer out = {.job = input.job};
    normalize_source(unit, checking, options, &out);
    insist_no_errors(unit, property);
    return out;
}

static struct version version_of(struct input input, const struct check_options *checking)
{
    struct unit *unit = fuzz_unit(input, "input.ptx");
    return (struct version){unit, check_source_whole(unit, checking)};
}

void fuzz_one(struct input input)
{
    size_t choice = input.length;
    struct check_options checking = {.dialect = choice % 11 ? DIALECT_PTX : DIALECT_LLVM_2011,
                                     .arch = choice % 13 ? NULL : target_find("sm_90a", 6)};
    struct unit *unit = fuzz_unit(input, "input.ptx");
    check_unit(unit, &checking, NULL);
    insist_sound_diagnostics(unit);
    if (unit->diagnostics.errors) {
        if (choice % 16 == 0)
            repair_source(unit, &checking);
        return;
    }
    if (choice % 5 == 0)
        draw_control_flow(fuzz_unit(input, "input.ptx"), &checking, NULL,
                          &(struct buffer){.job = input.job});

    struct normalize_options options = {.keep_names = choice % 3 == 0,
                                        .keep_comments = choice % 4 == 0,
                                        .strip_debug = choice % 7 == 0};
    struct buffer once = normalized(input, &checking, &options, "normalize agrees with check");
    struct buffer twice = normalized(input_from(&once), &checking, &options, "its output is valid");
    insist_same(&once, &twice, "normalize is idempotent");

    struct version old = version_of(input, &checking);
    struct version new = version_of(input_from(&once), &checking);
    struct difference difference =
        diff_modules(&old, &new, &(struct diff_options){.strip_debug = options.strip_debug});
    insist(!difference.hunks.count, "diff sees no change in what normalize wrote");
}
