/* The strings of .pragma. In a function ptxas ignores those that it does not know. */
#include "check/module/module.h"

#include <stdlib.h>

enum pragma_argument { ARGUMENT_NONE, ARGUMENT_NUMBER, ARGUMENT_POSITIVE };

struct pragma {
    const char *name;
    enum pragma_argument argument;
    uint8_t version, sm;
    bool kernel_only;
    uint8_t release; /* older ones do not know it */
};

static const struct pragma body_pragmas[] = {
    {"used_bytes_mask", ARGUMENT_NUMBER, 83, 50, false, 123},
    {"frequency", ARGUMENT_POSITIVE, 90, 0, false, 130},
    {"enable_smem_spilling", ARGUMENT_NONE, 0, 75, true, 130},
    {"mma_throughput", ARGUMENT_NONE, 93, 0, false, 133},
};

/* `text` is what follows the name, up to and with the closing quote. One byte separates them. */
static bool has_argument(const char *text, enum pragma_argument kind)
{
    if (kind == ARGUMENT_NONE)
        return true;
    if (strlen(text) < 3)
        return false;
    char *end;
    long long value = strtoll(text + 1, &end, 0);
    return end != text + 1 && *end == '"' && (kind == ARGUMENT_NUMBER || value > 0);
}

static void check_body_pragma(struct checker *checker, const struct word *word,
                              const struct pragma *pragma, const char *rest)
{
    struct unit *unit = checker->unit;
    if (at_module_scope(checker))
        report(unit, RULE_BAD_PRAGMA, word->span, "the pragma %s belongs in a function's body",
               pragma->name);
    else if (pragma->kernel_only && !checker->body.function->is_kernel &&
             !checker->options.is_fragment)
        report(unit, RULE_BAD_PRAGMA, word->span, "the pragma %s is only for kernels",
               pragma->name);
    else if (require(checker, pragma->version, pragma->sm, word->span, pragma->name) &&
             !has_argument(rest, pragma->argument))
        report(unit, RULE_BAD_PRAGMA, word->span,
               "the pragma %s takes one %sinteger, as in \"%s 15\"", pragma->name,
               pragma->argument == ARGUMENT_POSITIVE ? "positive " : "", pragma->name);
}

static void check_string(struct checker *checker, const struct word *word, bool in_header)
{
    const char *quoted = spell(checker, word->name);
    for (const struct pragma *pragma = body_pragmas; pragma < body_pragmas + COUNT_OF(body_pragmas);
         pragma++) {
        size_t length = strlen(pragma->name);
        if (!strncmp(quoted + 1, pragma->name, length) &&
            !release_before(checker, pragma->release)) {
            check_body_pragma(checker, word, pragma, quoted + 1 + length);
            return;
        }
    }
    if (at_module_scope(checker) && !in_header && strcmp(quoted, "\"nounroll\"") != 0)
        report(checker->unit, RULE_BAD_PRAGMA, word->span,
               "the only pragma at module scope is \"nounroll\"");
}

void check_pragma(struct checker *checker, const struct directive *directive, bool in_header)
{
    if (!require(checker, 20, 0, directive->span, ".pragma"))
        return;
    for (uint32_t i = 0; i < directive->word_count; i++)
        check_string(checker, &directive->words[i], in_header);
}
