/* The scanner against the grammar, the format round trip, and now and then the reordering that
 * `as` does before it parses. */
#include "emit/format/format.h"

#include "cli/order/order.h"
#include "testsuite/dump.h"
#include "testsuite/fuzz/fuzz.h"

void fuzz_one(struct input input)
{
    if (input.length % 4 == 0)
        order_module(fuzz_unit(input, "input.s"));

    struct buffer plain = dump_parse(fuzz_unit(input, "input.ptx"), false, true);
    struct buffer grammar = dump_parse(fuzz_unit(input, "input.ptx"), true, true);
    insist_same(&plain, &grammar, "plain statements are what the grammar builds");

    struct buffer once = {.job = input.job}, twice = {.job = input.job};
    struct unit *unit = fuzz_unit(input, "input.ptx");
    bool is_formatted = format_source(unit, &once);
    insist_sound_diagnostics(unit);
    if (!is_formatted)
        return;
    insist(same_tokens(unit, once.text, once.length), "fmt keeps the tokens");
    struct unit *again = fuzz_unit(input_from(&once), "formatted.ptx");
    format_source(again, &twice);
    if (!unit->diagnostics.errors)
        insist_no_errors(again, "its output parses");
    insist_same(&once, &twice, "fmt is idempotent");
}
