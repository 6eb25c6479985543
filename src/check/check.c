#include "check/gate.h"
#include "check/module/module.h"
#include "check/names/names.h"
#include "parse/parse.h"

bool require(struct checker *checker, unsigned version, unsigned sm, struct span span,
             const char *feature)
{
    const struct platform *platform = &checker->types.platform;
    if (platform->version >= version && platform->target && platform->target->number >= sm)
        return true;
    return check_gate(checker->unit, platform, gate_from(version, sm), span, feature);
}

void require_release(struct checker *checker, unsigned first, struct span span, const char *feature)
{
    struct gate gate = {.refusing = releases_between(0, first - 1)};
    check_gate(checker->unit, &checker->types.platform, gate, span, feature);
}

bool require_before(struct checker *checker, unsigned version, struct span span,
                    const char *feature, const char *help)
{
    if (version_before(checker, version))
        return true;
    struct diagnostic *diagnostic =
        report(checker->unit, RULE_REMOVED_FEATURE, span, "'%s' was removed in .version %u.%u",
               feature, version / 10, version % 10);
    add_help(checker->unit, diagnostic, "%s", help);
    return false;
}

void report_legacy(struct checker *checker, struct span span, const char *feature)
{
    if (checker->header.is_legacy || is_llvm_2011(checker))
        return;
    checker->header.is_legacy = true;
    struct diagnostic *diagnostic =
        report(checker->unit, RULE_LEGACY_PTX, span, "today's ptxas has dropped %s", feature);
    add_help(checker->unit, diagnostic,
             "regenerate the file, or pass -Wno-legacy-ptx if an older toolkit assembles it");
}

void check_plain_directive(struct checker *checker, const struct directive *directive)
{
    switch (directive->kind) {
    case DIRECTIVE_VERSION:
        check_version(checker, directive);
        break;
    case DIRECTIVE_TARGET:
        check_target(checker, directive);
        break;
    case DIRECTIVE_ADDRESS_SIZE:
        check_address_size(checker, directive);
        break;
    case DIRECTIVE_PRAGMA:
        check_pragma(checker, directive, false);
        break;
    case DIRECTIVE_ALIAS:
        check_alias(checker, directive);
        break;
    default:
        check_debug_directive(checker, directive);
        break;
    }
}

static void check_item(struct item_listener *listener, struct item *item)
{
    struct checker *checker = (struct checker *)listener;
    check_header_order(checker, item);
    switch (item->kind) {
    case ITEM_DIRECTIVE:
        check_plain_directive(checker, item->directive);
        break;
    case ITEM_DECLARATION:
        check_declaration(checker, item->declaration);
        break;
    case ITEM_FUNCTION:
        check_function(checker, item->function);
        break;
    case ITEM_BROKEN:
        checker->has_skipped_items = true;
        excuse_names(checker, item->span);
        break;
    }
    if (checker->next_listener)
        checker->next_listener->item(checker->next_listener, item);
}

static struct checker *start_checking(struct unit *unit, const struct check_options *options)
{
    struct job *job = unit->job;
    struct checker *checker = ARENA_NEW(&unit->arena, struct checker);
    *checker = (struct checker){
        .listener = {check_item},
        .unit = unit,
        .options = *options,
        .types = {.unit = unit, .platform = {.dialect = options->dialect}},
        .body = {.scratch = {.job = job},
                 .open_uses = {.job = job},
                 .sparse_members = {.job = job},
                 .missing_members = {.job = job}},
        .debug = {.file_places = {.job = job},
                  .location_lines = {.job = job},
                  .location_set = {.job = job},
                  .labels = {.job = job},
                  .named_functions = {.job = job},
                  .metadata = {.job = job}},
        .special_places = {.job = job},
        .excused = {.job = job},
    };
    if (!options->body_arena)
        checker->options.body_arena = &unit->arena;
    checker->types.platform.release = options->release;
    if (options->release)
        checker->types.platform.releases = release_bit(options->release) | options->other_releases;
    scopes_init(&checker->scopes, job, &unit->names);
    if (options->is_fragment) {
        checker->header.stage = HEADER_DONE;
        checker->types.platform.target = options->arch;
        checker->types.platform.version = options->release ? options->release->version : 0;
        checker->types.wide_addresses = true;
    }
    return checker;
}

static void finish_checking(struct checker *checker)
{
    finish_header(checker);
    finish_functions(checker);
    report_narrow_parameters(checker);
    finish_debug(checker);
    check_shared_memory(checker);
}

void check_source(struct unit *unit, const struct check_options *options,
                  struct item_listener *listener)
{
    struct checker *checker = start_checking(unit, options);
    checker->next_listener = listener;
    struct parse_options parsing = {.keep_bodies = options->keep_bodies,
                                    .body_arena = options->body_arena,
                                    .keep_headless = options->keep_headless,
                                    .is_fragment = options->is_fragment};
    parse_module(unit, &parsing, &checker->listener);
    finish_checking(checker);
}

struct collector {
    struct item_listener listener;
    struct job *job;
    struct module module;
};

static void collect_item(struct item_listener *listener, struct item *item)
{
    struct collector *collector = (struct collector *)listener;
    *VECTOR_PUSH(collector->job, collector->module.items) = *item;
}

struct module check_source_whole(struct unit *unit, const struct check_options *options)
{
    struct check_options keeping = *options;
    keeping.keep_bodies = true;
    struct collector collector = {.listener = {collect_item}, .job = unit->job};
    check_source(unit, &keeping, &collector.listener);
    return collector.module;
}

void check_module(struct unit *unit, const struct check_options *options, struct module *module)
{
    struct checker *checker = start_checking(unit, options);
    checker->options.keep_bodies = true;
    for (uint32_t i = 0; i < module->items.count; i++)
        check_item(&checker->listener, &module->items.items[i]);
    finish_checking(checker);
}
