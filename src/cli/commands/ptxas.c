/* Stands in for ptxas as a verifier, with its command line and its one failure status. */
#include "cli/commands.h"
#include "cli/ptxas/program.h"
#include "cli/ptxas/real.h"
#include "config.h"

#define DEFAULT_ARCH "sm_75"

enum { PTXAS_FAILURE = 255 };

static const struct release *const newest_release = &releases[RELEASE_COUNT - 1];

struct verification {
    struct options shared;
    struct ptxas_request request;
    bool has_real, wants_cubin;
    bool *hands_over;
};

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
        if (release_has_gpu(newest_release, &targets[i]))
            printf("%s'%s'", count++ % 7 ? " " : "\n        ", targets[i].name);
    fputs("\n--output-file FILE (-o)\n"
          "        After verifying, run NVIDIA's ptxas from PTXKIT_PTXAS_PATH or PATH to make\n"
          "        FILE. Without this option, or with /dev/null, nothing is written.\n"
          "--input-as-string PTX (-ias)\n"
          "        Verify this text. A FILE of '-' is standard input.\n"
          "--list-arch, --list-version, --version, --help\n"
          "        Print the GPUs, the ISA versions, the release or this text. If\n"
          "        NVIDIA's ptxas is on the path, it answers the first three.\n\n"
          "ptxas's other options are accepted, and passed on with -o.\n",
          stdout);
}

static void answer(enum ptxas_question question)
{
    if (question == ASK_HELP)
        print_help();
    if (question == ASK_VERSION)
        printf("ptxas (" PACKAGE_STRING "), a verifier that follows the Cuda compilation tools, "
               "release %s, V%s.0\n",
               newest_release->name, newest_release->name);
    for (unsigned version = 0; question == ASK_VERSIONS && version <= NEWEST_VERSION; version++)
        if (version_exists(version))
            printf("%u.%u\n", version / 10, version % 10);
    for (size_t i = 0; question == ASK_ARCHS && i < TARGET_COUNT; i++)
        if (release_has_gpu(newest_release, &targets[i]) && !targets[i].suffix)
            printf("%u\n", targets[i].number);
}

static const struct target *find_arch(const char *name)
{
    char spelt[32];
    bool is_lto = !strncmp(name, "lto_", 4);
    snprintf(spelt, sizeof spelt, "%s%s", is_lto ? "sm_" : "", is_lto ? name + 4 : name);
    return target_find(spelt, strlen(spelt));
}

static struct unit *read_input(struct task *task, const struct ptxas_input *input)
{
    if (!input->is_module)
        return task_read(task, input->text);
    struct unit *unit = unit_new(task->job, "<string>", &task->options->settings.rules);
    source_copy(&unit->source, input->text, strlen(input->text));
    return unit;
}

/* Then all that is said is ptxas's sentence, from whose quotes XLA takes the newest version. */
static bool is_too_new(struct unit *unit)
{
    struct diagnostics *found = &unit->diagnostics;
    for (uint32_t i = 0; i < found->shown.count; i++) {
        struct span span = found->shown.items[i]->span;
        if (found->shown.items[i]->rule != RULE_VERSION_TOO_NEW)
            continue;
        found->shown.count = found->errors = found->rejections = 0;
        report(unit, RULE_VERSION_TOO_NEW, span, "Unsupported %.*s; current version is '%d.%d'",
               (int)(span.end - span.begin), unit->source.text + span.begin, NEWEST_VERSION / 10,
               NEWEST_VERSION % 10);
        return true;
    }
    return false;
}

static void verify(struct task *task)
{
    const struct verification *verification = (const struct verification *)task->options;
    const struct ptxas_request *request = &verification->request;
    const struct check_options *options = &task->options->settings.checking;
    bool is_alone = !verification->wants_cubin, defers = false;
    struct program program = {.request = request,
                              .gpu = options->arch,
                              .compiles = !request->arch || !strncmp(request->arch, "sm_", 3)};
    struct unit **units = job_zalloc(task->job, request->input_count, sizeof(struct unit *));
    if (is_alone)
        start_program(&program, task->job);
    for (size_t i = 0; i < request->input_count; i++) {
        units[i] = read_input(task, &request->inputs[i]);
        if (is_alone)
            check_input(&program, units[i], options);
        else
            check_source(units[i], options, NULL);
        defers |= is_too_new(units[i]) && verification->has_real;
    }
    for (size_t i = 0; !defers && i < request->input_count; i++)
        task_report(task, units[i]);
    task->path = NULL;
    if (task->status != STATUS_OK)
        return;
    if (is_alone && !defers)
        check_entries(&program);
    *verification->hands_over = verification->has_real && (defers || verification->wants_cubin);
    for (size_t i = 0; *verification->hands_over && i < request->input_count; i++)
        keep_for_real_ptxas(task, &request->inputs[i], &units[i]->source);
}

/* False if only the real ptxas can judge the command line. Exits if then there is none. */
static bool choose_gpu(struct verification *verification)
{
    const struct ptxas_request *request = &verification->request;
    const struct target *gpu = find_arch(request->arch ? request->arch : DEFAULT_ARCH);
    if (!gpu && !verification->has_real)
        die("value '%s' is not defined for option 'gpu-name'; --help lists the GPUs",
            request->arch);
    if (request->opaque && !verification->wants_cubin && !verification->has_real)
        die("cannot verify with the option '%s', which only the real ptxas may know",
            request->opaque);
    if (!request->opaque && !request->input_count)
        die("no input: name a PTX file, or '-' for standard input");
    verification->shared.settings.checking.arch = request->arch || !request->opaque ? gpu : NULL;
    verification->shared.settings.checking.is_relocatable = request->flags[FLAG_COMPILE_ONLY];
    return gpu && !(request->opaque && !verification->wants_cubin);
}

int ptxas_command(int argc, char **argv)
{
    set_trouble_status(PTXAS_FAILURE);
    struct real_ptxas real;
    bool hands_over = false, is_done = true;
    struct verification verification = {.shared.settings.rules.no_warnings = true,
                                        .request = parse_ptxas_arguments(argc, argv),
                                        .has_real = find_real_ptxas(&real),
                                        .hands_over = &hands_over};
    struct ptxas_request *request = &verification.request;
    verification.wants_cubin = request->output && strcmp(request->output, "/dev/null") != 0;
    /* A caller writes its PTX for the release that it hears of, and the real one must take that. */
    if (request->question > ASK_HELP && verification.has_real)
        become_real_ptxas(&real, argc, argv, true);
    if (request->question)
        answer(request->question);
    else if (choose_gpu(&verification))
        is_done = run_task(&verification.shared, NULL, verify) == STATUS_OK;
    else
        hands_over = true;
    if (is_done && hands_over)
        become_real_ptxas(&real, argc, argv, request->output);
    if (is_done && !request->question && verification.wants_cubin) {
        complain("cannot make %s: that takes NVIDIA's ptxas, and none is installed on the path; "
                 "without -o the PTX is only verified",
                 request->output);
        is_done = false;
    }
    free_ptxas_request(request);
    return is_done ? 0 : PTXAS_FAILURE;
}
