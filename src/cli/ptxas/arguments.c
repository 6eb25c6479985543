#include "cli/ptxas/arguments.h"

#include <stdlib.h>

enum meaning { IGNORED, QUESTION, FLAG, ARCH, OUTPUT, MACHINE, MODULE, ENTRY, REGISTERS, OPAQUE };

/* The names are each between spaces. Most options only steer code generation. */
static const struct ptxas_option {
    enum meaning meaning;
    bool has_value;
    unsigned which; /* question or flag */
    const char *names;
} known[] = {
    {QUESTION, false, ASK_HELP, " help h "},
    {QUESTION, false, ASK_VERSION, " version V "},
    {QUESTION, false, ASK_VERSIONS, " list-version version-ls "},
    {QUESTION, false, ASK_ARCHS, " list-arch arch-ls "},
    {ARCH, true, 0, " gpu-name arch "},
    {OUTPUT, true, 0, " output-file o "},
    {MACHINE, true, 0, " machine m "},
    {MODULE, true, 0, " input-as-string ias "},
    {ENTRY, true, 0, " entry e "},
    {REGISTERS, true, 0, " maxrregcount "},
    {FLAG, false, FLAG_COMPILE_ONLY, " compile-only c "},
    {FLAG, false, FLAG_EXTENSIBLE, " extensible-whole-program ewp "},
    {FLAG, false, FLAG_WERROR, " warning-as-error Werror "},
    {FLAG, false, FLAG_NO_WARNINGS, " disable-warnings w "},
    {FLAG, false, FLAG_NO_MULTICAST_ADVICE, " suppress-async-bulk-multicast-advisory-warning "},
    {OPAQUE, true, 0, " options-file optf "},
    {IGNORED, true, 0,
     " Ofast-compile Ofc allow-expensive-optimizations def-load-cache dlcm def-store-cache dscm"
     " device-function-maxrregcount func-maxrregcount device-stack-protector fmad"
     " force-load-cache flcm force-store-cache fscm maxntid minnctapersm opt-level O"
     " position-independent-code pic register-usage-level regUsageLevel regAllocOptLevel"
     " sanitize split-compile "},
    {IGNORED, false, 0,
     " compile-as-tools-patch astoolspatch compiler-annotations annotate"
     " device-debug g disable-optimizer-constants disable-optimizer-consts"
     " dont-merge-basicblocks no-bb-merge"
     " g-tensor-memory-access-check g-tmem-access-check gno-tensor-memory-access-check"
     " gno-tmem-access-check generate-line-info lineinfo jobserver legacy-bar-warp-wide-behavior"
     " make-errors-visible-at-exit optimize-float-atomics opt-fp-atomics override-directive-values"
     " preserve-relocs return-at-end ret-end sp-bounds-check"
     " suppress-debug-info"
     " suppress-double-demote-warning suppress-sparse-mma-advisory-info"
     " suppress-stack-size-warning verbose v verbose2 v2 warn-on-double-precision-use"
     " warn-double-usage warn-on-local-memory-usage warn-lmem-usage warn-on-spills warn-spills "},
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
        request->inputs[request->input_count++] = (struct ptxas_input){value, true, NULL};
    else if (meaning == ENTRY)
        request->entries[request->entry_count++] = value;
    else if (meaning == REGISTERS)
        request->most_registers = value;
    else if (meaning == MACHINE && strcmp(value, "64") != 0) /* LLVM matches these words */
        die("value '%s' is not defined for option 'machine': only 64 is", value);
}

struct ptxas_request parse_ptxas_arguments(int argc, char **argv)
{
    struct ptxas_request request = {
        .inputs = must_have(calloc((size_t)argc, sizeof *request.inputs)),
        .entries = must_have(calloc((size_t)argc, sizeof *request.entries))};
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i], *value;
        if (word[0] != '-' || !word[1]) {
            request.inputs[request.input_count++] = (struct ptxas_input){word, false, &argv[i]};
            continue;
        }
        const struct ptxas_option *option = split_option(word, &value);
        if (!option || option->meaning == OPAQUE)
            request.opaque = word;
        if (option && option->meaning == QUESTION)
            request.question = (enum ptxas_question)option->which;
        if (option && option->meaning == FLAG)
            request.flags[option->which] = true;
        if (!option || !option->has_value)
            continue;
        if (!value && ++i == argc)
            die("'%s' needs a value", word);
        take_value(&request, option->meaning, value ? value : argv[i]);
    }
    return request;
}

void free_ptxas_request(struct ptxas_request *request)
{
    free(request->inputs);
    free(request->entries);
}
