/* Stands in for ptxas as a verifier, with its command line and its one failure status. */
#include "cli/commands.h"
#include "cli/ptxas/arguments.h"
#include "cli/ptxas/real.h"
#include "config.h"

#include <stdlib.h>

/* The release whose verdicts ptxkit gives, and its oldest GPU, which is also its default. */
#define REFERENCE_RELEASE "13.4"
#define DEFAULT_ARCH "sm_75"

enum { PTXAS_FAILURE = 255 };

struct verification {
    struct options shared;
    struct ptxas_input input;
    bool wants_cubin;
};

/* sm_82 was never a GPU, and sm_101 is now sm_110. */
static bool is_current_gpu(const struct target *target)
{
    return target->number >= target_find(DEFAULT_ARCH, strlen(DEFAULT_ARCH))->number &&
           target->number != 82 && target->number != 101;
}

/* LLVM's lit.cfg.py reads the quoted names between --gpu-name and the next two dashes. */
static void print_help(void)
{
    fputs("Usage: ptxkit ptxas [OPTION]... FILE...\n"
          "Take ptxas's command line, and give its verdict: exit 0, or 255 on errors.\n\n"
          "--gpu-name NAME (-arch)\n"
          "        The GPU to verify for; the last one counts, and the default is " DEFAULT_ARCH
          ".",
          stdout);
    for (size_t i = 0, count = 0; i < TARGET_COUNT; i++)
        if (is_current_gpu(&targets[i]))
            printf("%s'%s'", count++ % 7 ? " " : "\n        ", targets[i].name);
    fputs("\n--output-file FILE (-o)\n"
          "        After verifying, run NVIDIA's ptxas from PTXKIT_PTXAS_PATH or PATH to make\n"
          "        FILE. Without this option, or with /dev/null, nothing is written.\n"
          "--input-as-string PTX (-ias)\n"
          "        Verify this text. A FILE of '-' is standard input.\n"
          "--list-arch, --list-version, --version, --help\n"
          "        Print the GPUs, the ISA versions, the release or this text.\n\n"
          "ptxas's other options are accepted, and passed on with -o.\n",
          stdout);
}

static void answer(enum ptxas_question question)
{
    if (question == ASK_HELP)
        print_help();
    if (question == ASK_VERSION)
        puts("ptxas (" PACKAGE_STRING "), a verifier that follows the Cuda compilation tools, "
             "release " REFERENCE_RELEASE ", V" REFERENCE_RELEASE ".0");
    for (unsigned version = 0; question == ASK_VERSIONS && version <= NEWEST_VERSION; version++)
        if (version_exists(version))
            printf("%u.%u\n", version / 10, version % 10);
    for (size_t i = 0; question == ASK_ARCHS && i < TARGET_COUNT; i++)
        if (is_current_gpu(&targets[i]) && !targets[i].suffix)
            printf("%u\n", targets[i].number);
}

static const struct target *find_arch(const char *name)
{
    char spelt[32];
    bool is_lto = !strncmp(name, "lto_", 4);
    snprintf(spelt, sizeof spelt, "%s%s", is_lto ? "sm_" : "", is_lto ? name + 4 : name);
    const struct target *arch = target_find(spelt, strlen(spelt));
    if (!arch)
        die("value '%s' is not defined for option 'gpu-name'; --help lists the GPUs", name);
    return arch;
}

static void verify(struct task *task)
{
    const struct verification *verification = (const struct verification *)task->options;
    struct ptxas_input input = verification->input;
    struct unit *unit;
    if (input.is_module) {
        unit = unit_new(task->job, "<string>", &task->options->settings.rules);
        source_copy(&unit->source, input.text, strlen(input.text));
    } else {
        unit = task_read(task, input.text);
    }
    if (verification->wants_cubin &&
        (!strcmp(input.text, "-") || !strcmp(input.text, "/dev/stdin")))
        restore_stdin(task, &unit->source);
    check_source(unit, &task->options->settings.checking, NULL);
    task_report(task, unit);
}

static bool carry_out(const struct ptxas_request *request, char **argv)
{
    struct verification verification = {.shared.settings.rules.no_warnings = true,
                                        .wants_cubin = request->output &&
                                                       strcmp(request->output, "/dev/null") != 0};
    if (request->opaque && !verification.wants_cubin)
        die("cannot verify with the option '%s', which only the real ptxas may know",
            request->opaque);
    if (!request->opaque && !request->input_count)
        die("no input: name a PTX file, or '-' for standard input");
    if (request->arch || !request->opaque)
        verification.shared.settings.checking.arch =
            find_arch(request->arch ? request->arch : DEFAULT_ARCH);

    enum status status = STATUS_OK;
    for (size_t i = 0; i < request->input_count; i++) {
        verification.input = request->inputs[i];
        status = worse(status, run_task(&verification.shared, NULL, verify));
    }
    if (status != STATUS_OK || !verification.wants_cubin)
        return status == STATUS_OK;
    become_real_ptxas(argv);
    complain("cannot make %s: that takes NVIDIA's ptxas, and none is installed on the path; "
             "without -o the PTX is only verified",
             request->output);
    return false;
}

int ptxas_command(int argc, char **argv)
{
    set_trouble_status(PTXAS_FAILURE);
    struct ptxas_request request = parse_ptxas_arguments(argc, argv);
    answer(request.question);
    bool is_done = request.question != ASK_NOTHING || carry_out(&request, argv);
    free(request.inputs);
    return is_done ? 0 : PTXAS_FAILURE;
}
