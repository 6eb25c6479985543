#include "cli/ptxas/arguments.h"

#include <stdlib.h>

enum meaning { IGNORED, QUESTION, ARCH, OUTPUT, MACHINE, MODULE, OPAQUE };

/* The names are each between spaces. Most options only steer code generation. */
static const struct ptxas_option {
    enum meaning meaning;
    bool has_value;
    enum ptxas_question question;
    const char *names;
} known[] = {
    {QUESTION, false, ASK_HELP, " help h "},
    {QUESTION, false, ASK_VERSION, " version V "},
    {QUESTION, false, ASK_VERSIONS, " list-version version-ls "},
    {QUESTION, false, ASK_ARCHS, " list-arch arch-ls "},
    {ARCH, true, ASK_NOTHING, " gpu-name arch "},
    {OUTPUT, true, ASK_NOTHING, " output-file o "},
    {MACHINE, true, ASK_NOTHING, " machine m "},
    {MODULE, true, ASK_NOTHING, " input-as-string ias "},
    {OPAQUE, true, ASK_NOTHING, " options-file optf "},
    {IGNORED, true, ASK_NOTHING,
     " Ofast-compile Ofc allow-expensive-optimizations def-load-cache dlcm def-store-cache dscm"
     " device-function-maxrregcount func-maxrregcount device-stack-protector entry e fmad"
     " force-load-cache flcm force-store-cache fscm maxntid maxrregcount minnctapersm opt-level O"
     " position-independent-code pic register-usage-level regUsageLevel sanitize split-compile "},
    {IGNORED, false, ASK_NOTHING,
     " compile-as-tools-patch astoolspatch compile-only c compiler-annotations annotate"
     " device-debug g disable-optimizer-constants disable-optimizer-consts disable-warnings w"
     " dont-merge-basicblocks no-bb-merge extensible-whole-program ewp"
     " g-tensor-memory-access-check g-tmem-access-check gno-tensor-memory-access-check"
     " gno-tmem-access-check generate-line-info lineinfo jobserver legacy-bar-warp-wide-behavior"
     " make-errors-visible-at-exit optimize-float-atomics opt-fp-atomics override-directive-values"
     " preserve-relocs return-at-end ret-end sp-bounds-check"
     " suppress-async-bulk-multicast-advisory-warning suppress-debug-info"
     " suppress-double-demote-warning suppress-sparse-mma-advisory-info"
     " suppress-stack-size-warning verbose v verbose2 v2 warn-on-double-precision-use"
     " warn-double-usage warn-on-local-memory-usage warn-lmem-usage warn-on-spills warn-spills"
     " warning-as-error Werror "},
};

static const struct ptxas_option *find_option(const char *name, size_t length)
{
    char spaced[64];
    if (length + 3 > sizeof spaced)
        return NULL;
    snprintf(spaced, sizeof spaced, " %.*s ", (int)length, name);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strstr(known[i].names, spaced))
            return &known[i];
    return NULL;
}

/* Finds the option in "-name", "--name=value" or "-O3", and the value if the word holds it. */
static const struct ptxas_option *split_option(const char *word, const char **value)
{
    const char *name = word + (word[1] == '-' ? 2 : 1);
    size_t length = strcspn(name, "=");
    const struct ptxas_option *option = find_option(name, length);
    *value = name[length] ? name + length + 1 : NULL;
    if (option || name != word + 1 || (name[0] != 'O' && name[0] != 'm'))
        return option;
    *value = name + 1 + strspn(name + 1, " "); /* LLVM's probe passes "-m 32" as one word */
    return (*value)[strspn(*value, "0123456789")] ? NULL : find_option(name, 1);
}

static void take_value(struct ptxas_request *request, enum meaning meaning, const char *value)
{
    if (meaning == ARCH)
        request->arch = value;
    else if (meaning == OUTPUT)
        request->output = value;
    else if (meaning == MODULE)
        request->inputs[request->input_count++] = (struct ptxas_input){value, true};
    else if (meaning == MACHINE && strcmp(value, "64") != 0) /* LLVM matches these words */
        die("value '%s' is not defined for option 'machine': only 64 is", value);
}

struct ptxas_request parse_ptxas_arguments(int argc, char **argv)
{
    struct ptxas_request request = {.inputs =
                                        must_have(calloc((size_t)argc, sizeof *request.inputs))};
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i], *value;
        if (word[0] != '-' || !word[1]) {
            request.inputs[request.input_count++] = (struct ptxas_input){word, false};
            continue;
        }
        const struct ptxas_option *option = split_option(word, &value);
        if (!option || option->meaning == OPAQUE)
            request.opaque = word;
        if (option && option->meaning == QUESTION)
            request.question = option->question;
        if (!option || !option->has_value)
            continue;
        if (!value && ++i == argc)
            die("'%s' needs a value", word);
        take_value(&request, option->meaning, value ? value : argv[i]);
    }
    return request;
}
