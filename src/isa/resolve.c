#include "isa/resolve.h"

#include "isa/evaluate.h"
#include "isa/form_options.h"

#include <string.h>

struct resolver {
    struct arena *arena;
    struct setting setting;
    const struct mnemonic *written;
    const struct signature **tail;
    /* An operand list is expanded once for each way to keep or drop its optional parts. */
    unsigned kept, choices_met;
};

enum space space_of_modifier(enum modifier modifier)
{
    const char *name = modifier_name(modifier);
    size_t length = strcspn(name, ":");
    for (enum space space = SPACE_const; space < SPACE_COUNT; space++)
        if (!strncmp(space_name(space), name, length) && !space_name(space)[length])
            return length ? space : SPACE_NONE;
    return SPACE_NONE;
}

static uint32_t fitting_registers(const struct operand_spec *spec)
{
    uint32_t set = 0;
    for (enum type type = TYPE_pred; type <= TYPE_f64; type++) {
        bool fits = type_takes_register(spec->type, type, has_trait(spec, TRAIT_wider));
        /* ptxas lets .f16x2 pass for an instruction's own integer or predicate type. */
        if (type == TYPE_f16x2 && (type_is_integer(spec->type) || spec->type == TYPE_pred))
            fits = !has_trait(spec, TRAIT_exact) && (fits || spec->type == TYPE_pred);
        if (has_trait(spec, TRAIT_any_width) && type_bits(type) <= 64)
            fits |= type_is_integer(type) || type_class(type) == CLASS_BITS;
        if (has_trait(spec, TRAIT_or_byte))
            fits |= type_bits(type) == 8;
        set |= (uint32_t)fits << type;
    }
    return set;
}

static void resolve_ranges(struct resolver *resolver, struct rows bounds, struct operand_spec *spec)
{
    spec->range_count = bounds.count / 2;
    struct value_range *ranges =
        ARENA_ARRAY(resolver->arena, struct value_range, spec->range_count);
    const uint16_t *bound = table_lists + bounds.first;
    for (unsigned i = 0; i < spec->range_count; i++, bound += 2)
        ranges[i] = (struct value_range){evaluate_number(&resolver->setting, bound[0]),
                                         evaluate_number(&resolver->setting, bound[1])};
    spec->ranges = ranges;
}

static const struct operand_spec *resolve_operands(struct resolver *resolver, struct rows rules,
                                                   uint16_t *count);

static struct operand_spec resolve_operand(struct resolver *resolver,
                                           const struct operand_rule *rule)
{
    const struct setting *setting = &resolver->setting;
    struct operand_spec spec = {
        .kind = rule->kind, .access = rule->access, .role = rule->role, .traits = rule->traits};
    if (rule->kind == SPEC_TUPLE || rule->kind == SPEC_PAIR) {
        spec.items = resolve_operands(resolver, rule->items, &spec.count);
        return rule->kind == SPEC_PAIR && spec.count == 1 ? spec.items[0] : spec;
    }
    enum modifier word = evaluate_modifier(setting, rule->type);
    spec.space = space_of_modifier(word);
    spec.type = (unsigned)word < TYPE_COUNT ? (enum type)word : TYPE_NONE;
    spec.count = (uint16_t)evaluate_number(setting, rule->count);
    if (table_expressions[rule->type].operation == EXPR_WORD && !spec.count &&
        rule->kind != SPEC_ADDRESS)
        spec.traits |= 1U << TRAIT_exact;
    spec.step = (uint16_t)evaluate_number(setting, rule->step);
    if (rule->kind == SPEC_ADDRESS) {
        spec.is_cluster_wide = word == MOD_shared_cluster;
        spec.base_bits = (uint8_t)evaluate_number(setting, rule->base_bits);
        spec.size = (uint16_t)evaluate_number(setting, rule->size);
        spec.align = rule->align ? (uint16_t)evaluate_number(setting, rule->align) : spec.size;
    }
    spec.registers = fitting_registers(&spec);
    resolve_ranges(resolver, rule->ranges, &spec);
    return spec;
}

static const struct operand_spec *resolve_operands(struct resolver *resolver, struct rows rules,
                                                   uint16_t *count)
{
    struct operand_spec *specs = ARENA_ARRAY(resolver->arena, struct operand_spec, rules.count);
    *count = 0;
    for (unsigned i = 0; i < rules.count; i++) {
        const struct operand_rule *rule = &table_operands[rules.first + i];
        if (rule->condition && !evaluate_condition(&resolver->setting, rule->condition))
            continue;
        if (!rule->optional || resolver->kept >> resolver->choices_met++ & 1)
            specs[(*count)++] = resolve_operand(resolver, rule);
    }
    return specs;
}

static const char *spell(struct arena *arena, const struct mnemonic *mnemonic, unsigned words)
{
    const char *bank = mnemonic->has_bank ? arena_printf(arena, "[%u]", mnemonic->bank) : "";
    size_t length = strlen(opcode_name(mnemonic->opcode)) + strlen(bank);
    for (unsigned i = 0; i < words; i++)
        length += strlen(modifier_name(mnemonic->words[i]));
    char *text = arena_alloc(arena, length + 1);
    char *end = stpcpy(text, opcode_name(mnemonic->opcode));
    for (unsigned i = 0; i < words; i++) {
        end = stpcpy(end, modifier_name(mnemonic->words[i]));
        if (mnemonic->words[i] == MOD_const) {
            end = stpcpy(end, bank);
            bank = "";
        }
    }
    return text;
}

static void take_modifiers(struct resolver *resolver, struct signature *signature)
{
    const struct match *match = resolver->setting.match;
    struct mnemonic mnemonic = match_mnemonic(match);
    unsigned spaces = 0;
    signature->has_bank = mnemonic.has_bank = resolver->written->has_bank;
    signature->bank = mnemonic.bank = resolver->written->bank;
    signature->name = spell(resolver->arena, &mnemonic, match_name_length(match));
    signature->mnemonic = spell(resolver->arena, &mnemonic, mnemonic.count);
    for (unsigned i = 0; i < mnemonic.count; i++) {
        enum modifier word = mnemonic.words[i];
        const char *name = modifier_name(word);
        signature->modifiers[signature->modifier_count++] = word;
        if ((unsigned)word < TYPE_COUNT && signature->type_count < MAX_TYPES)
            signature->types[signature->type_count++] = (enum type)word;
        else if (name[1] == 'v' && name[2] >= '2' && name[2] <= '8' && !name[3])
            signature->vector = (uint8_t)(name[2] - '0');
        else if (space_of_modifier(word) && spaces < COUNT_OF(signature->spaces))
            signature->spaces[spaces++] = space_of_modifier(word);
    }
}

static void add_gate(struct resolver *resolver, struct signature *signature,
                     const struct clause *clause)
{
    struct gate gate = clause->gate;
    if (!gate_allows(gate, resolver->setting.platform)) {
        /* The newest of the failing gates is blamed: meeting it usually meets the others. */
        if (clause->kind == CLAUSE_NEEDS &&
            (!signature->obstacle || gate.version > signature->gate.version))
            signature->gated_modifier = mentioned_modifier(&resolver->setting, clause->condition);
        if (!signature->obstacle)
            signature->obstacle =
                clause->kind == CLAUSE_NEEDS ? OBSTACLE_MNEMONIC : OBSTACLE_OPERANDS;
        signature->available = false;
    }
    signature->gate.excluded |= gate.excluded;
    signature->gate.refusing |= gate.refusing;
    if (gate.version > signature->gate.version)
        signature->gate.version = gate.version;
}

static void take_action(struct signature *signature, const struct clause *clause)
{
    unsigned position = clause->operands.count > 1 ? signature->form->position : 0;
    signature->action = (enum action)table_lists[clause->operands.first + position];
    signature->unsupported = clause->text ? table_text + clause->text : NULL;
}

static void take_clauses(struct resolver *resolver, struct signature *signature)
{
    enum named_check checks[CHECK_COUNT];
    bool has_action = false;

    struct clause_cursor cursor = {0};
    for (const struct clause *clause;
         (clause = next_applying_clause(&resolver->setting, &cursor));) {
        if (clause->kind == CLAUSE_NEEDS) {
            add_gate(resolver, signature, clause);
        } else if (clause->kind == CLAUSE_DOES && !has_action) {
            take_action(signature, clause);
            has_action = true;
        } else if (clause->kind == CLAUSE_ACCIDENT && !signature->accident) {
            signature->accident = table_text + clause->text;
        } else if (clause->kind == CLAUSE_EFFECTS) {
            signature->effects |= clause->value;
        } else if (clause->kind == CLAUSE_CHECK && signature->check_count < CHECK_COUNT) {
            checks[signature->check_count++] = (enum named_check)clause->value;
        } else if (clause->kind == CLAUSE_DIALECT &&
                   resolver->setting.platform->dialect != DIALECT_LLVM_2011) {
            signature->modern_hint = table_text + clause->text;
            signature->available = false;
        }
    }
    signature->checks =
        arena_copy(resolver->arena, checks, signature->check_count * sizeof *checks);
}

static bool has_base_rules(const struct signature *signature)
{
    for (uint32_t i = 0; i < signature->operand_count; i++) {
        const struct operand_spec *spec = &signature->operands[i];
        if (spec->base_bits || has_trait(spec, TRAIT_pointer_wide) ||
            has_trait(spec, TRAIT_only_b32))
            return true;
    }
    return false;
}

static void add_signatures(struct resolver *resolver, struct signature common,
                           const struct clause *operands)
{
    add_gate(resolver, &common, operands);
    common.tolerated = operands->text ? table_text + operands->text : NULL;
    unsigned choices = 0;
    for (resolver->kept = 0; !(resolver->kept >> choices); resolver->kept++) {
        struct signature *signature = arena_copy(resolver->arena, &common, sizeof common);
        uint16_t count;
        resolver->choices_met = 0;
        signature->operands = resolve_operands(resolver, operands->operands, &count);
        signature->operand_count = count;
        signature->has_base_rules = has_base_rules(signature);
        choices = resolver->choices_met > choices ? resolver->choices_met : choices;
        *resolver->tail = signature;
        resolver->tail = &signature->next;
    }
}

static void resolve_match(struct resolver *resolver, enum modifier ignored)
{
    const struct form *form = resolver->setting.match->form;
    struct signature common = {
        .opcode = (enum opcode)form->opcode, .available = true, .ignored = ignored, .form = form};
    take_modifiers(resolver, &common);
    take_clauses(resolver, &common);
    common.options = options_of(&common);

    const struct signature **first = resolver->tail;
    struct clause_cursor cursor = {0};
    for (const struct clause *clause; (clause = next_applying_clause(&resolver->setting, &cursor));)
        if (clause->kind == CLAUSE_OPERANDS)
            add_signatures(resolver, common, clause);
    if (resolver->tail == first)
        add_signatures(resolver, common, &(struct clause){0});
}

static bool is_ignored(const struct setting *setting, enum modifier word)
{
    const struct form *form = setting->match->form;
    for (unsigned i = 0; i < form->slots.count; i++)
        if (list_has(form_slot(form, i)->words, word))
            return false;
    struct clause_cursor cursor = {0};
    for (const struct clause *clause; (clause = next_applying_clause(setting, &cursor));)
        if (clause->kind == CLAUSE_IGNORES && list_has(clause->operands, word))
            return true;
    return false;
}

/* ptxas sizes a matrix by the type in its place, so a spare one before others must be as wide as
 * they are. Fragments of 64-bit elements have a fixed size. */
static bool displaces_types(const struct mnemonic *mnemonic, unsigned index)
{
    enum modifier spare = mnemonic->words[index];
    if ((unsigned)spare >= TYPE_COUNT || type_class((enum type)spare) != CLASS_PACKED)
        return false;
    for (unsigned i = index + 1; i < mnemonic->count; i++) {
        enum modifier word = mnemonic->words[i];
        unsigned bits = (unsigned)word < TYPE_COUNT ? type_bits((enum type)word) : 0;
        if (bits && bits != 64 && bits != type_bits((enum type)spare))
            return true;
    }
    return false;
}

/* Matches the form without the modifiers that it ignores, and gives the first of those. */
static enum modifier match_ignoring(const struct setting *setting, const struct form *form,
                                    struct mnemonic mnemonic, struct match *match)
{
    enum modifier ignored = MOD_NONE;
    uint32_t left_over = match_loosely(form, &mnemonic, match);
    for (unsigned i = mnemonic.count; i-- > 0;) {
        if (!(left_over >> i & 1))
            continue;
        ignored = mnemonic.words[i];
        if (!is_ignored(setting, ignored) || displaces_types(&mnemonic, i))
            return MOD_NONE;
        unsigned glued = mnemonic.glued < i ? mnemonic.glued : i; /* it ends the name */
        mnemonic = mnemonic_without(mnemonic, i);
        mnemonic.glued = glued;
    }
    return ignored && match_form(form, &mnemonic, match) ? ignored : MOD_NONE;
}

const struct signature *resolve_mnemonic(struct arena *arena, const struct mnemonic *mnemonic,
                                         const struct platform *platform)
{
    const struct signature *signatures = NULL;
    const struct form *begin = forms_begin(mnemonic->opcode), *end = forms_end(mnemonic->opcode);
    struct match match;
    struct resolver resolver = {
        .arena = arena, .setting = {&match, platform}, .written = mnemonic, .tail = &signatures};
    for (const struct form *form = begin; form < end; form++)
        if (match_form(form, mnemonic, &match) && !broken_clause(&resolver.setting))
            resolve_match(&resolver, MOD_NONE);
    if (signatures)
        return signatures;
    for (const struct form *form = begin; form < end; form++) {
        enum modifier ignored = match_ignoring(&resolver.setting, form, *mnemonic, &match);
        if (ignored && !broken_clause(&resolver.setting))
            resolve_match(&resolver, ignored);
    }
    return signatures;
}
