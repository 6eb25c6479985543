/* .version, .target and .address_size. */
#include "base/suggest.h"
#include "check/module/module.h"

#include <stdlib.h>

static bool is_directive(const struct item *item, enum directive_kind kind)
{
    return item->kind == ITEM_DIRECTIVE && item->directive->kind == kind;
}

static struct diagnostic *report_header(struct checker *checker, struct span span, const char *text)
{
    if (checker->header.is_damaged)
        return NULL;
    checker->header.is_damaged = true;
    return report(checker->unit, RULE_MODULE_HEADER, span, "%s", text);
}

static void report_order(struct checker *checker, struct span span, const char *text)
{
    add_help(checker->unit, report_header(checker, span, text),
             "a module starts with three lines such as '.version 8.0', '.target sm_80' and "
             "'.address_size 64', in that order");
}

void check_header_order(struct checker *checker, const struct item *item)
{
    struct header *header = &checker->header;
    enum header_stage stage = header->stage;
    if (item->kind == ITEM_BROKEN) {
        header->is_damaged |= stage != HEADER_DONE;
        return;
    }
    header->stage = is_directive(item, DIRECTIVE_VERSION)  ? EXPECT_TARGET
                    : is_directive(item, DIRECTIVE_TARGET) ? EXPECT_ADDRESS_SIZE
                                                           : HEADER_DONE;
    if (stage == EXPECT_VERSION && !is_directive(item, DIRECTIVE_VERSION))
        report_order(checker, item->span, "the module does not start with .version");
    else if (stage != EXPECT_VERSION && is_directive(item, DIRECTIVE_VERSION))
        report_order(checker, item->span, ".version can stand only once, at the start");
    else if (stage == EXPECT_TARGET && !is_directive(item, DIRECTIVE_TARGET))
        report_order(checker, item->span, "expected .target after .version");
    else if (stage == HEADER_DONE && is_directive(item, DIRECTIVE_ADDRESS_SIZE))
        report_order(checker, item->span, ".address_size can stand only once, right after .target");
    else if (stage == HEADER_DONE && is_directive(item, DIRECTIVE_TARGET))
        report_order(checker, item->span,
                     ".target belongs before .address_size and all declarations");
}

static void check_release_version(struct checker *checker, struct span span, unsigned version)
{
    const struct release *release = checker->options.release, *first = first_release_with(version);
    if (!release || version <= release->version)
        return;
    add_help(checker->unit,
             report(checker->unit, RULE_NEEDS_CUDA, span,
                    ".version %u.%u needs CUDA %s or newer; CUDA %s takes up to %u.%u",
                    version / 10, version % 10, first->name, release->name, release->version / 10U,
                    release->version % 10U),
             "upgrade the toolkit, or for PTX that a driver loads, the driver to r%u; "
             "'ptxkit requires' shows whether a lower .version would do",
             first->driver);
}

void check_version(struct checker *checker, const struct directive *directive)
{
    struct unit *unit = checker->unit;
    unsigned long long major = directive->numbers[0], minor = directive->numbers[1];
    unsigned version = major < 100 && minor < 100 ? (unsigned)(10 * major + minor) : 0;
    checker->header.version_span = directive->span;
    checker->types.platform.version = checker->options.assumed_version;
    if (checker->options.assumed_version) {
        check_release_version(checker, directive->span, checker->options.assumed_version);
        return;
    }
    if (major && version_exists(version)) {
        /* ptxas lets 8.10 pass for 9.0, but gives it no feature of 9.0. */
        checker->types.platform.version = minor < 10 ? version : 10 * (unsigned)major + 9;
        check_release_version(checker, directive->span, version);
        return;
    }
    if (major >= NEWEST_VERSION / 10) {
        checker->types.platform.version = NEWEST_VERSION;
        checker->header.is_too_new = true;
        add_help(
            unit,
            report(unit, RULE_VERSION_TOO_NEW, directive->span,
                   ".version %llu.%llu is newer than %d.%d, the newest that ptxkit knows", major,
                   minor, NEWEST_VERSION / 10, NEWEST_VERSION % 10),
            "the file is checked by the newest known rules; -Wno-version-too-new accepts that");
        if (checker->options.release && !rule_enabled(unit, RULE_VERSION_TOO_NEW))
            report(unit, RULE_NEEDS_CUDA, directive->span, "CUDA %s does not take this version",
                   checker->options.release->name);
        return;
    }
    struct diagnostic *diagnostic = report(unit, RULE_UNKNOWN_VERSION, directive->span,
                                           "there is no PTX ISA version %llu.%llu", major, minor);
    unsigned last = 10 * (unsigned)major + 9;
    while (major && !version_exists(last))
        last--;
    if (major)
        add_help(unit, diagnostic, "the last version %llu is %llu.%u", major, major, last % 10);
}

static const char *const target_options[] = {"texmode_unified", "texmode_independent", "debug",
                                             "map_f64_to_f32"};
enum target_option { TEXMODE_UNIFIED, TEXMODE_INDEPENDENT, DEBUG_INFO, MAP_F64_TO_F32, NO_OPTION };

static enum target_option find_option(const char *text)
{
    enum target_option option = TEXMODE_UNIFIED;
    while (option < NO_OPTION && strcmp(text, target_options[option]) != 0)
        option++;
    return option;
}

static void report_unknown_target(struct checker *checker, const struct word *word,
                                  const char *text)
{
    struct unit *unit = checker->unit;
    if (checker->header.is_too_new && !strncmp(text, "sm_", 3))
        return;
    struct diagnostic *diagnostic =
        report(unit, RULE_UNKNOWN_TARGET, word->span, "unknown target '%s'", text);
    struct suggestion suggestion = suggestion_for(text, strlen(text));
    /* Another number is another GPU, however near its spelling. */
    unsigned long number = strtoul(text + strcspn(text, "0123456789"), NULL, 10);
    for (size_t i = 0; diagnostic && i < TARGET_COUNT; i++)
        if (targets[i].number == number)
            suggestion_offer(&suggestion, targets[i].name);
    for (size_t i = 0; diagnostic && i < COUNT_OF(target_options); i++)
        suggestion_offer(&suggestion, target_options[i]);
    if (suggestion.best) {
        add_help(unit, diagnostic, "did you mean '%s'?", suggestion.best);
        if (!suggestion.is_tied)
            add_fix(unit, diagnostic, word->span, suggestion.best, FIX_GUESS);
    } else if (number) {
        add_help(
            unit, diagnostic,
            "a target is a compute capability, as sm_86 is 8.6; the newest that ptxkit knows is %s",
            targets[TARGET_COUNT - 1].name);
    }
}

static void report_mismatch(struct unit *unit, const struct word *word, const struct target *target,
                            const struct target *arch)
{
    struct diagnostic *diagnostic =
        report(unit, RULE_ARCH_MISMATCH, word->span, "PTX for %s cannot be assembled for %s",
               target->name, arch->name);
    add_help(unit, diagnostic, "%s; generate it for %s instead",
             target->suffix == 'a'   ? "an 'a' target runs on that one architecture"
             : target->suffix == 'f' ? "an 'f' target runs only within its family"
                                     : "PTX runs on its target and on newer GPUs",
             arch->name);
}

static void check_gpu(struct checker *checker, const struct word *word, const struct target *gpu)
{
    const struct release *release = checker->options.release;
    if (!release || release_has_gpu(release, gpu))
        return;
    struct buffer text = {.job = checker->unit->job};
    describe_releases(releases_with_gpu(gpu), &text);
    report(checker->unit, RULE_NEEDS_CUDA, word->span, "code for %s needs %s; CUDA %s makes none",
           gpu->name, buffer_string(&text), release->name);
    job_free(checker->unit->job, text.text);
}

static void set_architecture(struct checker *checker, const struct word *word,
                             const struct target *target)
{
    /* Everything that the target brings would repeat this one mistake. */
    if (!is_llvm_2011(checker) && !require(checker, target->version, 0, word->span, target->name))
        checker->types.platform.version = target->version;
    checker->types.platform.target = target;
    for (const struct target *arch = NULL; (arch = next_arch(&checker->options, arch));)
        if (!target_runs_on(target, arch))
            report_mismatch(checker->unit, word, target, arch);
        else
            check_gpu(checker, word, arch);
}

static void set_texture_mode(struct checker *checker, const struct word *word, bool independent)
{
    bool is_settled = checker->header.has_texture_mode ||
                      (!at_module_scope(checker) && !checker->options.is_fragment);
    if (is_settled && checker->types.independent_textures != independent)
        report(checker->unit, RULE_TARGET_OPTION, word->span,
               "the module's texture mode is already %s",
               target_options[independent ? TEXMODE_UNIFIED : TEXMODE_INDEPENDENT]);
    else
        checker->types.independent_textures = independent;
    checker->header.has_texture_mode = true;
}

static void set_option(struct checker *checker, const struct word *word, enum target_option option)
{
    const struct target *target = checker->types.platform.target;
    if (option == DEBUG_INFO) {
        checker->header.wants_debug = require(checker, 30, 0, word->span, target_options[option]);
        checker->header.debug_span = word->span;
    } else if (option == MAP_F64_TO_F32) {
        if (target && target->number >= 13 && !is_llvm_2011(checker))
            report(checker->unit, RULE_TARGET_OPTION, word->span,
                   "map_f64_to_f32 is only for targets before sm_13, which lack .f64");
    } else {
        if (option == TEXMODE_INDEPENDENT)
            require(checker, 15, 0, word->span, target_options[option]);
        set_texture_mode(checker, word, option == TEXMODE_INDEPENDENT);
    }
}

void check_target(struct checker *checker, const struct directive *directive)
{
    struct header *header = &checker->header;
    for (uint32_t i = 0; i < directive->word_count; i++) {
        const struct word *word = &directive->words[i];
        const char *text = spell(checker, word->name);
        const struct target *target = target_find(text, strlen(text));
        enum target_option option = find_option(text);
        if (target)
            set_architecture(checker, word,
                             checker->options.assumed_target ? checker->options.assumed_target
                                                             : target);
        else if (option == NO_OPTION)
            report_unknown_target(checker, word, text);
        else if (!header->has_target && !checker->options.is_fragment)
            report_header(checker, word->span,
                          ".target must start with an architecture, such as sm_80");
        if (option != NO_OPTION)
            set_option(checker, word, option);
        header->has_target = true;
    }
}

void check_address_size(struct checker *checker, const struct directive *directive)
{
    struct unit *unit = checker->unit;
    unsigned long long bits = directive->numbers[0];

    checker->types.wide_addresses = bits != 32;
    if (!is_llvm_2011(checker))
        require(checker, 23, 0, directive->span, ".address_size");
    if (bits != 32 && bits != 64)
        report(unit, RULE_MODULE_HEADER, directive->span, ".address_size is 32 or 64, not %llu",
               bits);
    else if (bits == 32 && !release_before(checker, 121))
        report_legacy(checker, directive->span, "32-bit addressing");
}

void finish_header(struct checker *checker)
{
    const struct header *header = &checker->header;
    if (header->stage == EXPECT_VERSION && !checker->unit->diagnostics.errors)
        report_order(checker, (struct span){0, 0}, "there is no PTX here: expected .version");
    else if (header->stage == EXPECT_TARGET)
        report_order(checker, header->version_span, "expected .target after .version");
}
