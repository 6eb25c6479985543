/* .file, .loc, debug sections, embedded sources and metadata. */
#include "base/text.h"
#include "check/module/module.h"

struct location {
    uint32_t file, line, column;
};

static void check_file(struct checker *checker, const struct directive *directive)
{
    struct debug_info *debug = &checker->debug;
    if (directive->number_count > 1)
        require(checker, 32, 0, directive->span, ".file with a time and a size");
    uint32_t *place = map_slot(&debug->file_places, directive->numbers[0]);
    if (*place) {
        struct diagnostic *diagnostic =
            report(checker->unit, RULE_DEBUG_INFO, directive->span,
                   "file number %llu is already taken", (unsigned long long)directive->numbers[0]);
        add_note(checker->unit, diagnostic, debug->files.items[*place - 1], "it is declared here");
        return;
    }
    *VECTOR_PUSH(checker->unit->job, debug->files) = directive->span;
    *place = debug->files.count;
}

static struct location location_at(const uint64_t *numbers)
{
    return (struct location){(uint32_t)numbers[0], (uint32_t)numbers[1], (uint32_t)numbers[2]};
}

/* Three numbers are too many for a key, so each distinct line gets a number of its own. */
static uint64_t location_key(struct debug_info *debug, struct location location)
{
    uint32_t *line =
        map_slot(&debug->location_lines, (uint64_t)location.file << 32 | location.line);
    if (!*line)
        *line = debug->location_lines.count;
    return (uint64_t)*line << 32 | location.column;
}

/* Locations are hashed only once a module turns out to have inlined_at. */
static bool was_located(struct debug_info *debug, struct location location)
{
    for (uint32_t i = 0; i < debug->locations.count; i++)
        *map_slot(&debug->location_set, location_key(debug, debug->locations.items[i])) = 1;
    debug->locations.count = 0;
    return map_get(&debug->location_set, location_key(debug, location));
}

static void check_inlining(struct checker *checker, const struct directive *directive)
{
    struct debug_info *debug = &checker->debug;
    if (!require(checker, 70, 0, directive->span, "inlined_at") || checker->options.is_fragment)
        return;
    struct location caller = location_at(directive->numbers + 4);
    if (!was_located(debug, caller) && !checker->body.function->has_errors &&
        !checker->has_skipped_items)
        report(checker->unit, RULE_DEBUG_INFO, directive->span,
               "inlined_at %u %u %u names a place that no earlier .loc has", caller.file,
               caller.line, caller.column);
    uint32_t *is_named = map_slot(&debug->named_functions, name_key(directive->words[0].name));
    if (!*is_named)
        *VECTOR_PUSH(checker->unit->job, debug->function_names) = directive->words[0];
    *is_named = 1;
}

static void check_loc(struct checker *checker, const struct directive *directive)
{
    if (directive->word_count && checker->body.function)
        check_inlining(checker, directive);
    *VECTOR_PUSH(checker->unit->job, checker->debug.locations) = location_at(directive->numbers);
}

static void define_label(struct checker *checker, const struct datum *label)
{
    require(checker, 70, 0, label->span, "a label in a .section");
    uint32_t *where = map_slot(&checker->debug.labels, name_key(label->name));
    if (*where) {
        const char *name = spell(checker, label->name);
        struct diagnostic *diagnostic = report(checker->unit, RULE_DUPLICATE_NAME, label->span,
                                               "'%s' is already a label in a section", name);
        struct span first = {*where - 1, *where - 1 + (uint32_t)strlen(name)};
        add_note(checker->unit, diagnostic, first, "'%s' is declared here", name);
    } else {
        *where = label->span.begin + 1;
    }
}

static bool is_section_type(enum type type)
{
    return type_class(type) == CLASS_BITS && type != TYPE_b128;
}

/* ptxas looks only at the low 32 bits of a positive number. */
static void check_integer(struct checker *checker, const struct datum *datum, enum type type)
{
    unsigned bits = type_bits(type);
    int64_t value = (int64_t)datum->bits;
    bool is_negative = !datum->is_unsigned && value < 0;
    if (is_negative && !require(checker, 75, 0, datum->span, "a negative number in a .section"))
        return;
    if (is_negative ? bits < 64 && value < -(INT64_C(1) << (bits - 1))
                    : bits < 32 && (uint32_t)datum->bits >> bits)
        report(checker->unit, RULE_DEBUG_INFO, datum->span, "this number does not fit in a %s",
               type_name(type));
}

static void check_reference(struct checker *checker, const struct datum *datum, enum type type)
{
    if (type_bits(type) < 32)
        report(checker->unit, RULE_DEBUG_INFO, datum->span,
               "an address in a section needs .b32 or .b64, not %s", type_name(type));
    else if (datum->kind == DATUM_DIFFERENCE)
        require(checker, 75, 0, datum->span, "a difference of labels");
    else if (datum->has_offset)
        require(checker, 32, 0, datum->span, "a label with an offset");
}

static void check_section(struct checker *checker, const struct directive *directive)
{
    checker->debug.has_sections = true;
    if (!require(checker, 20, 0, directive->label.span, ".section"))
        return;
    if (!strcmp(spell(checker, directive->label.name), ".debug_str"))
        *map_slot(&checker->debug.labels, name_key(directive->label.name)) = 1;
    struct data_reader reader = {.rest = directive->data};
    enum type type = TYPE_NONE;
    for (struct datum datum; data_read(&reader, &datum);) {
        if (datum.kind == DATUM_LABEL) {
            define_label(checker, &datum);
        } else if (datum.kind == DATUM_TYPE) {
            type = is_section_type(datum.type) ? datum.type : TYPE_NONE;
            if (type == TYPE_NONE)
                report(checker->unit, RULE_DEBUG_INFO, datum.span,
                       "a section holds .b8, .b16, .b32 and .b64, not %s", type_name(datum.type));
        } else if (type != TYPE_NONE) {
            (datum.kind == DATUM_INTEGER ? check_integer : check_reference)(checker, &datum, type);
        }
    }
}

static struct span keyword_span(const struct directive *directive)
{
    uint32_t begin = directive->span.begin;
    return (struct span){begin, begin + (uint32_t)strlen(directive_name(directive->kind))};
}

static void check_source_section(struct checker *checker, const struct directive *section)
{
    require(checker, 94, 0, keyword_span(section), directive_name(section->kind));
    for (const struct directive *block = section->members; block; block = block->next)
        if (!map_get(&checker->debug.file_places, block->numbers[0]) && !checker->has_skipped_items)
            report(checker->unit, RULE_DEBUG_INFO, keyword_span(block),
                   "no .file before this has the number %llu",
                   (unsigned long long)block->numbers[0]);
}

static void check_metadata(struct checker *checker, const struct directive *section)
{
    static const char label[] = ".metadata_label";
    struct map *known = &checker->debug.metadata;
    if (checker->debug.has_metadata && !release_before(checker, 134))
        report(checker->unit, RULE_DEBUG_INFO, keyword_span(section),
               "a module has only one .metadata_section");
    checker->debug.has_metadata = true;
    for (const struct directive *node = section->members; node; node = node->next) {
        for (uint32_t i = 1; i < node->number_count; i++)
            if (!map_get(known, node->numbers[i]) && !checker->has_skipped_items)
                report(checker->unit, RULE_DEBUG_INFO, keyword_span(node),
                       "no .metadata before this has the index %llu",
                       (unsigned long long)node->numbers[i]);
        for (uint32_t i = 0; i < node->word_count; i++)
            if (starts_with(spell(checker, node->words[i].name), label))
                require_release(checker, 134, node->words[i].span, label);
        if ((*map_slot(known, node->numbers[0]))++)
            report(checker->unit, RULE_DEBUG_INFO, keyword_span(node),
                   "the index %llu is already taken", (unsigned long long)node->numbers[0]);
    }
}

void check_debug_directive(struct checker *checker, const struct directive *directive)
{
    if (directive->kind == DIRECTIVE_LOC) {
        check_loc(checker, directive);
    } else if (directive->kind == DIRECTIVE_LOC_INTERMEDIATE) {
        require(checker, 94, 0, directive->span, directive_name(directive->kind));
    } else if (directive->kind == DIRECTIVE_SOURCE_SECTION) {
        check_source_section(checker, directive);
    } else if (directive->kind == DIRECTIVE_METADATA_SECTION) {
        check_metadata(checker, directive);
    } else if (directive->kind == DIRECTIVE_FILE) {
        check_file(checker, directive);
    } else if (directive->kind == DIRECTIVE_SECTION) {
        check_section(checker, directive);
    } else if (directive->kind == DIRECTIVE_DWARF && !checker->debug.has_dwarf_lines) {
        checker->debug.has_dwarf_lines = true;
        require_before(checker, 20, directive->span, "@@DWARF", "put debug data in a .section");
    }
}

void finish_debug(struct checker *checker)
{
    struct unit *unit = checker->unit;
    const struct debug_info *debug = &checker->debug;
    if (checker->has_skipped_items || checker->options.is_fragment)
        return;
    if (checker->header.wants_debug && !debug->has_sections && !debug->has_dwarf_lines)
        add_help(unit,
                 report(unit, RULE_TARGET_OPTION, checker->header.debug_span,
                        "the target has 'debug', but the module has no debug section"),
                 "remove ', debug'; .file and .loc work without it");
    for (uint32_t i = 0; i < debug->function_names.count; i++) {
        const struct word *word = &debug->function_names.items[i];
        if (!map_get(&debug->labels, name_key(word->name)))
            add_help(unit,
                     report(unit, RULE_DEBUG_INFO, word->span, "no section defines '%s'",
                            spell(checker, word->name)),
                     "function_name takes a label in the .debug_str section");
    }
}
