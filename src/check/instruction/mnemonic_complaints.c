/* Finds the one edit that makes a wrong mnemonic legal, by trying each against the table. */
#include "check/instruction/complaints.h"

#include "base/suggest.h"
#include "isa/notation.h"

enum { MAX_LISTED = 24 };

struct inquiry {
    struct unit *unit;
    const struct platform *platform;
    const char *text;
    struct span span;
    struct mnemonic mnemonic;
    struct word_place places[MAX_MODIFIERS];
    bool vocabulary[MOD_COUNT]; /* the modifiers that some form of the opcode has */
    struct buffer scratch;
};

struct choices {
    uint16_t words[MOD_COUNT];
    size_t count;
};

static bool is_type(enum modifier word)
{
    return word && (unsigned)word < TYPE_COUNT;
}

/* The whole mnemonic's span if spaces or comments stand inside it. */
static struct span word_span(const struct inquiry *inquiry, unsigned index)
{
    if (inquiry->span.end - inquiry->span.begin != strlen(inquiry->text))
        return inquiry->span;
    uint32_t begin = inquiry->span.begin + (uint32_t)inquiry->places[index].offset;
    return (struct span){begin, begin + (uint32_t)inquiry->places[index].length};
}

static const char *word_text(const struct inquiry *inquiry, unsigned index)
{
    struct word_place place = inquiry->places[index];
    return arena_string(&inquiry->unit->arena, inquiry->text + place.offset, place.length);
}

static const char *take_scratch(struct inquiry *inquiry)
{
    size_t length = inquiry->scratch.length;
    inquiry->scratch.length = 0;
    return arena_string(&inquiry->unit->arena, inquiry->scratch.text, length);
}

static const char *spell(struct inquiry *inquiry, const struct mnemonic *mnemonic)
{
    mnemonic_append(mnemonic, &inquiry->scratch);
    return take_scratch(inquiry);
}

static const char *spell_choices(struct inquiry *inquiry, const struct choices *choices)
{
    if (choices->count <= MAX_LISTED) {
        write_alternatives(choices->words, choices->count, &inquiry->scratch);
    } else {
        for (size_t i = 0; i < MAX_LISTED / 4; i++)
            buffer_printf(&inquiry->scratch, "%s, ", modifier_name(choices->words[i]));
        buffer_printf(&inquiry->scratch, "or one of %zu others", choices->count - MAX_LISTED / 4);
    }
    return take_scratch(inquiry);
}

static struct mnemonic with(struct mnemonic mnemonic, unsigned index, enum modifier word)
{
    for (unsigned i = mnemonic.count++; i > index; i--)
        mnemonic.words[i] = mnemonic.words[i - 1];
    mnemonic.words[index] = word;
    mnemonic.glued = mnemonic.count;
    return mnemonic;
}

static bool is_legal(const struct inquiry *inquiry, struct mnemonic mnemonic)
{
    return mnemonic_is_legal(&mnemonic, inquiry->platform);
}

static void suggest(struct inquiry *inquiry, struct diagnostic *diagnostic, struct mnemonic better,
                    enum fix_certainty certainty)
{
    const char *text = spell(inquiry, &better);
    add_help(inquiry->unit, diagnostic, "write %s", text);
    add_fix(inquiry->unit, diagnostic, inquiry->span, text, certainty);
}

static void complain_about_opcode(struct inquiry *inquiry)
{
    size_t length = strcspn(inquiry->text, ". ");
    struct span span = inquiry->span;
    if (span.end - span.begin > length)
        span.end = span.begin + (uint32_t)length;
    struct diagnostic *diagnostic =
        report(inquiry->unit, RULE_UNKNOWN_INSTRUCTION, span, "unknown instruction '%.*s'",
               (int)length, inquiry->text);
    /* An opcode that takes these modifiers beats one that is only spelt alike. */
    struct suggestion any = suggestion_for(inquiry->text, length), fitting = any;
    for (enum opcode opcode = 1; opcode < OP_COUNT; opcode++) {
        struct mnemonic candidate = inquiry->mnemonic;
        candidate.opcode = opcode;
        suggestion_offer(&any, opcode_name(opcode));
        if (is_legal(inquiry, candidate))
            suggestion_offer(&fitting, opcode_name(opcode));
    }
    const char *best = fitting.best ? fitting.best : any.best;
    if (best) {
        add_help(inquiry->unit, diagnostic, "did you mean '%s'?", best);
        add_fix(inquiry->unit, diagnostic, span, best, FIX_GUESS);
    }
}

/* The words that would be legal in place of one. */
static void find_replacements(const struct inquiry *inquiry, unsigned index, struct choices *found)
{
    struct mnemonic candidate = inquiry->mnemonic;
    enum modifier old = candidate.words[index];
    found->count = 0;
    for (enum modifier word = 1; word < MOD_COUNT; word++) {
        candidate.words[index] = word;
        if (inquiry->vocabulary[word] && (!old || is_type(old) == is_type(word)) &&
            is_legal(inquiry, candidate))
            found->words[found->count++] = word;
    }
}

static bool complain_about_unknown_word(struct inquiry *inquiry)
{
    unsigned index = 0;
    while (index < inquiry->mnemonic.count && inquiry->mnemonic.words[index])
        index++;
    if (index == inquiry->mnemonic.count)
        return false;
    const char *typed = word_text(inquiry, index);
    struct diagnostic *diagnostic =
        report(inquiry->unit, RULE_BAD_MODIFIER, word_span(inquiry, index),
               "%s has no modifier '%s'", opcode_name(inquiry->mnemonic.opcode), typed);
    struct choices legal;
    find_replacements(inquiry, index, &legal);
    struct suggestion suggestion = suggestion_for(typed + 1, strlen(typed + 1));
    for (size_t i = 0; i < legal.count; i++)
        suggestion_offer(&suggestion, modifier_name(legal.words[i]) + 1);
    for (enum modifier word = 1; !legal.count && word < MOD_COUNT; word++)
        if (inquiry->vocabulary[word])
            suggestion_offer(&suggestion, modifier_name(word) + 1);
    if (suggestion.best) {
        add_help(inquiry->unit, diagnostic, "did you mean '%s'?", suggestion.best - 1);
        if (word_span(inquiry, index).begin != inquiry->span.begin)
            add_fix(inquiry->unit, diagnostic, word_span(inquiry, index), suggestion.best - 1,
                    FIX_GUESS);
    } else if (legal.count) {
        add_help(inquiry->unit, diagnostic, "here it takes %s", spell_choices(inquiry, &legal));
    }
    return true;
}

static bool complain_about_bytes(struct inquiry *inquiry)
{
    static const enum type_class classes[] = {CLASS_NONE, CLASS_UNSIGNED, CLASS_BITS};
    for (unsigned bits = 16; bits <= 32; bits *= 2) {
        for (size_t i = 0; i < COUNT_OF(classes); i++) {
            struct mnemonic wide = inquiry->mnemonic;
            unsigned first = wide.count;
            for (unsigned j = wide.count; j-- > 0;) {
                enum type type = is_type(wide.words[j]) ? (enum type)wide.words[j] : TYPE_NONE;
                if (type != TYPE_b8 && type != TYPE_u8 && type != TYPE_s8)
                    continue;
                first = j;
                wide.words[j] =
                    (enum modifier)type_of_class(i ? classes[i] : type_class(type), bits);
            }
            if (first == wide.count || wide.opcode == OP_cvt || !is_legal(inquiry, wide))
                continue;
            struct diagnostic *diagnostic =
                report(inquiry->unit, RULE_B8_USE, word_span(inquiry, first),
                       "%s has no 8-bit form", opcode_name(wide.opcode));
            add_help(inquiry->unit, diagnostic, "write %s, and " B8_ADVICE, spell(inquiry, &wide));
            return true;
        }
    }
    return false;
}

static struct span span_of_modifier(const struct inquiry *inquiry, enum modifier word)
{
    for (unsigned i = 0; i < inquiry->mnemonic.count; i++)
        if (inquiry->mnemonic.words[i] == word)
            return word_span(inquiry, i);
    return inquiry->span;
}

struct span modifier_span(struct unit *unit, const struct instruction *instruction,
                          enum modifier word)
{
    const struct atom *atom = atom_at(&unit->names, instruction->mnemonic);
    struct inquiry inquiry = {.text = atom->text, .span = instruction->mnemonic_span};
    mnemonic_split(atom->text, atom->length, &inquiry.mnemonic, inquiry.places);
    return span_of_modifier(&inquiry, word);
}

static bool is_plain_list(uint16_t expression)
{
    enum operation operation = table_expressions[expression].operation;
    return operation == EXPR_WORD || operation == EXPR_LIST;
}

/* Slot names mean nothing to the reader of a message, so "T = list" is told as the list. */
static const char *spell_requirement(struct inquiry *inquiry, const struct form *form,
                                     uint16_t expression)
{
    const struct expression *node = &table_expressions[expression];
    if (node->operation == EXPR_EQUAL && is_plain_list(node->operands[1]))
        expression = node->operands[1];
    for (unsigned i = 0; node->operation == EXPR_SLOT && i < form->slots.count; i++) {
        struct rows words = form_slot(form, i)->words;
        if (form_slot(form, i)->name == node->value) {
            write_alternatives(table_lists + words.first, words.count, &inquiry->scratch);
            return take_scratch(inquiry);
        }
    }
    write_expression(expression, &inquiry->scratch);
    return take_scratch(inquiry);
}

static void complain_about_clause(struct inquiry *inquiry, const struct setting *setting,
                                  const struct clause *clause)
{
    enum modifier cause = mentioned_modifier(setting, clause->condition);
    enum modifier offender = mentioned_modifier(setting, clause->value);
    struct mnemonic named = match_mnemonic(setting->match);
    named.count = match_name_length(setting->match);
    const char *name = spell(inquiry, &named);
    const char *subject =
        cause ? arena_printf(&inquiry->unit->arena, "%s with %s", name, modifier_name(cause))
              : name;
    struct span span = span_of_modifier(inquiry, offender ? offender : cause);
    enum rule rule = clause->kind == CLAUSE_REQUIRE && !offender ? RULE_MISSING_MODIFIER
                     : is_type(offender)                         ? RULE_INSTRUCTION_TYPE
                                                                 : RULE_BAD_MODIFIER;
    const struct form *form = setting->match->form;
    if (clause->text)
        report(inquiry->unit, rule, span, "%s: %s", spell(inquiry, &inquiry->mnemonic),
               table_text + clause->text);
    else if (clause->kind == CLAUSE_REQUIRE)
        report(inquiry->unit, rule, span, "%s needs %s", subject,
               spell_requirement(inquiry, form, clause->value));
    else
        report(inquiry->unit, rule, span, "%s does not take %s", subject,
               offender ? modifier_name(offender)
                        : spell_requirement(inquiry, form, clause->value));
}

static bool complain_about_combination(struct inquiry *inquiry)
{
    struct match match;
    struct setting setting = {&match, inquiry->platform};
    enum opcode opcode = inquiry->mnemonic.opcode;
    for (const struct form *form = forms_begin(opcode); form < forms_end(opcode); form++) {
        if (match_form(form, &inquiry->mnemonic, &match) && !dialect_hint(&setting)) {
            complain_about_clause(inquiry, &setting, broken_clause(&setting));
            return true;
        }
    }
    return false;
}

/* Two types or two spaces that change places turn the instruction round. */
static bool passes_its_like(const struct mnemonic *mnemonic, unsigned from, unsigned to)
{
    uint8_t class = table_modifiers[mnemonic->words[from]].order_class;
    for (unsigned i = from < to ? from + 1 : to; class && i <= (from < to ? to : from); i++)
        if (i != from && table_modifiers[mnemonic->words[i]].order_class == class)
            return true;
    return false;
}

static bool complain_about_order(struct inquiry *inquiry)
{
    const struct mnemonic *mnemonic = &inquiry->mnemonic;
    struct mnemonic joined = *mnemonic;
    joined.glued = joined.count;
    if (is_legal(inquiry, joined)) {
        suggest(inquiry,
                report(inquiry->unit, RULE_BAD_MODIFIER, inquiry->span,
                       "'%s' is part of the instruction's name, so no space may come before it",
                       word_text(inquiry, mnemonic->glued)),
                joined, FIX_CERTAIN);
        return true;
    }
    for (unsigned from = mnemonic->count; from-- > 0;) {
        enum modifier word = mnemonic->words[from];
        for (unsigned to = 0; to < mnemonic->count; to++) {
            struct mnemonic moved = with(mnemonic_without(*mnemonic, from), to, word);
            if (passes_its_like(mnemonic, from, to) || !is_legal(inquiry, moved))
                continue;
            suggest(inquiry,
                    report(inquiry->unit, RULE_BAD_MODIFIER, word_span(inquiry, from),
                           "'%s' is in the wrong place", modifier_name(word)),
                    moved, FIX_CERTAIN);
            return true;
        }
    }
    return false;
}

static bool share_a_slot(enum opcode opcode, enum modifier a, enum modifier b)
{
    for (const struct form *form = forms_begin(opcode); form < forms_end(opcode); form++)
        for (unsigned i = 0; i < form->slots.count; i++)
            if (list_has(form_slot(form, i)->words, a) && list_has(form_slot(form, i)->words, b))
                return true;
    return false;
}

static void complain_about_extra_word(struct inquiry *inquiry, unsigned index)
{
    const struct mnemonic *mnemonic = &inquiry->mnemonic;
    struct mnemonic rest = mnemonic_without(*mnemonic, index);
    enum modifier word = mnemonic->words[index], rival = MOD_NONE;
    for (unsigned i = 0; i < rest.count; i++)
        if (rest.words[i] == word || (!rival && share_a_slot(rest.opcode, word, rest.words[i])))
            rival = rest.words[i];
    struct unit *unit = inquiry->unit;
    struct span span = word_span(inquiry, index);
    const char *name = modifier_name(word);
    struct diagnostic *diagnostic;
    if (is_type(word))
        diagnostic = report(unit, RULE_INSTRUCTION_TYPE, span, "'%s' is one type too many", name);
    else if (rival == word)
        diagnostic = report(unit, RULE_BAD_MODIFIER, span, "'%s' is given twice", name);
    else if (rival)
        diagnostic = report(unit, RULE_BAD_MODIFIER, span, "'%s' and '%s' exclude each other",
                            modifier_name(rival), name);
    else
        diagnostic = report(unit, RULE_BAD_MODIFIER, span, "%s does not take '%s'",
                            spell(inquiry, &rest), name);
    suggest(inquiry, diagnostic, rest, rival == word ? FIX_CERTAIN : FIX_GUESS);

    struct choices types = {.count = 0};
    for (unsigned i = mnemonic->count; !rival && !types.count && i-- > 0;) {
        if (i == index || !is_type(mnemonic->words[i]))
            continue;
        find_replacements(inquiry, i, &types);
        if (types.count)
            add_help(unit, diagnostic, "remove it; it goes with %s in place of %s",
                     spell_choices(inquiry, &types), modifier_name(mnemonic->words[i]));
    }
}

static bool complain_about_wrong_word(struct inquiry *inquiry, unsigned index)
{
    struct choices legal;
    find_replacements(inquiry, index, &legal);
    enum modifier word = inquiry->mnemonic.words[index];
    size_t alike = 0;
    for (size_t i = 0; i < legal.count; i++)
        if (is_type(word) || !inquiry->vocabulary[word] ||
            share_a_slot(inquiry->mnemonic.opcode, word, legal.words[i]) ||
            !is_legal(inquiry, mnemonic_without(inquiry->mnemonic, index)))
            legal.words[alike++] = legal.words[i];
    legal.count = alike;
    if (!legal.count)
        return false;
    struct diagnostic *diagnostic = report(
        inquiry->unit, is_type(word) ? RULE_INSTRUCTION_TYPE : RULE_BAD_MODIFIER,
        word_span(inquiry, index), "%s cannot have %s'%s'", spell(inquiry, &inquiry->mnemonic),
        is_type(word) ? "the type " : "", modifier_name(word));
    add_help(inquiry->unit, diagnostic, "here it takes %s", spell_choices(inquiry, &legal));

    struct mnemonic better = inquiry->mnemonic;
    unsigned same_width = 0;
    for (size_t i = legal.count; i-- > 0;) {
        if (legal.count == 1 ||
            (is_type(word) && type_bits((enum type)legal.words[i]) == type_bits((enum type)word))) {
            better.words[index] = legal.words[i];
            same_width++;
        }
    }
    if (same_width)
        add_fix(inquiry->unit, diagnostic, inquiry->span, spell(inquiry, &better), FIX_GUESS);
    return true;
}

static struct mnemonic in_table_order(const struct inquiry *inquiry, struct mnemonic legal)
{
    struct match match;
    struct setting setting = {&match, inquiry->platform};
    for (const struct form *form = forms_begin(legal.opcode); form < forms_end(legal.opcode);
         form++)
        if (match_form(form, &legal, &match) && !broken_clause(&setting))
            return match_mnemonic(&match);
    return legal;
}

static bool complain_about_missing_word(struct inquiry *inquiry)
{
    const struct mnemonic *mnemonic = &inquiry->mnemonic;
    struct choices legal = {.count = 0};
    struct mnemonic example = *mnemonic;
    for (enum modifier word = 1; mnemonic->count < MAX_MODIFIERS && word < MOD_COUNT; word++) {
        for (unsigned i = 0; inquiry->vocabulary[word] && i <= mnemonic->count; i++) {
            struct mnemonic longer = with(*mnemonic, is_type(word) ? mnemonic->count - i : i, word);
            if (is_legal(inquiry, longer)) {
                if (!legal.count || word == MOD_rn || word == MOD_lo)
                    example = in_table_order(inquiry, longer);
                legal.words[legal.count++] = word;
                break;
            }
        }
    }
    if (!legal.count)
        return false;
    struct diagnostic *diagnostic =
        report(inquiry->unit, RULE_MISSING_MODIFIER, inquiry->span, "%s needs %s",
               spell(inquiry, mnemonic), spell_choices(inquiry, &legal));
    suggest(inquiry, diagnostic, example, legal.count == 1 ? FIX_CERTAIN : FIX_GUESS);
    if (legal.count > 1)
        add_help(inquiry->unit, diagnostic, "for example %s", spell(inquiry, &example));
    return true;
}

/* The most modifiers that make up the name of some form: "multimem.red" has one. */
static unsigned name_length(const struct mnemonic *mnemonic)
{
    unsigned longest = 0;
    struct match match;
    for (const struct form *form = forms_begin(mnemonic->opcode);
         form < forms_end(mnemonic->opcode); form++) {
        match_loosely(form, mnemonic, &match);
        longest = match_name_length(&match) > longest ? match_name_length(&match) : longest;
    }
    return longest;
}

/* Words that the opcode never has are suspected first, then types, and its name last. */
static bool complain_about_one_word(struct inquiry *inquiry)
{
    const struct mnemonic *mnemonic = &inquiry->mnemonic;
    for (unsigned i = 0; i < mnemonic->count; i++) {
        if (inquiry->vocabulary[mnemonic->words[i]])
            continue;
        if (!is_legal(inquiry, mnemonic_without(*mnemonic, i)))
            return complain_about_wrong_word(inquiry, i);
        complain_about_extra_word(inquiry, i);
        return true;
    }
    for (unsigned i = mnemonic->count; i-- > 0;) {
        if (is_legal(inquiry, mnemonic_without(*mnemonic, i))) {
            complain_about_extra_word(inquiry, i);
            return true;
        }
    }
    if (complain_about_missing_word(inquiry))
        return true;
    for (unsigned i = name_length(mnemonic); i < mnemonic->count; i++)
        if (!is_type(mnemonic->words[i]) && complain_about_wrong_word(inquiry, i))
            return true;
    for (unsigned i = mnemonic->count; i-- > 0;)
        if (complain_about_wrong_word(inquiry, i))
            return true;
    return false;
}

/* Several .bN types where numbers are needed, as in cvt.b32.b16. */
static bool complain_about_untyped(struct inquiry *inquiry)
{
    struct mnemonic typed = inquiry->mnemonic;
    for (unsigned i = 0; i < typed.count; i++) {
        enum type type = is_type(typed.words[i]) ? (enum type)typed.words[i] : TYPE_NONE;
        if (type_class(type) == CLASS_BITS)
            typed.words[i] = (enum modifier)type_of_class(CLASS_UNSIGNED, type_bits(type));
    }
    if (!is_legal(inquiry, typed))
        return false;
    suggest(inquiry,
            report(inquiry->unit, RULE_INSTRUCTION_TYPE, inquiry->span,
                   "%s needs types that say what the bits mean, not .bN",
                   opcode_name(typed.opcode)),
            typed, FIX_GUESS);
    return true;
}

/* More than one thing is wrong. */
static void complain_about_nearest_form(struct inquiry *inquiry)
{
    const struct mnemonic *mnemonic = &inquiry->mnemonic;
    const struct form *nearest = forms_begin(mnemonic->opcode);
    uint32_t nearest_left_over = 0;
    int least = INT32_MAX;
    struct match match;
    struct setting setting = {&match, inquiry->platform};
    for (const struct form *form = nearest; form < forms_end(mnemonic->opcode); form++) {
        uint32_t left_over = match_loosely(form, mnemonic, &match);
        int cost = 3 * __builtin_popcount(left_over);
        for (unsigned i = 0; i < form->slots.count; i++)
            if (!match.filled[i] && !form_slot(form, i)->optional)
                cost += form_slot(form, i)->glued ? 4 : 1;
        if (cost < least && !dialect_hint(&setting)) {
            least = cost;
            nearest = form;
            nearest_left_over = left_over;
        }
    }
    const char *text = spell(inquiry, mnemonic);
    struct diagnostic *diagnostic;
    if (nearest_left_over) {
        unsigned index = (unsigned)__builtin_ctz(nearest_left_over);
        diagnostic = report(inquiry->unit, RULE_BAD_MODIFIER, word_span(inquiry, index),
                            "%s cannot have '%s'", text, word_text(inquiry, index));
    } else {
        diagnostic = report(inquiry->unit, RULE_MISSING_MODIFIER, inquiry->span,
                            "%s needs more modifiers", text);
    }
    write_pattern(nearest, &inquiry->scratch);
    add_help(inquiry->unit, diagnostic, "the nearest form is %s", take_scratch(inquiry));
}

static void learn_vocabulary(struct inquiry *inquiry)
{
    enum opcode opcode = inquiry->mnemonic.opcode;
    for (const struct form *form = forms_begin(opcode); form < forms_end(opcode); form++) {
        for (unsigned i = 0; i < form->slots.count; i++) {
            struct rows words = form_slot(form, i)->words;
            for (unsigned j = 0; j < words.count; j++)
                inquiry->vocabulary[table_lists[words.first + j]] = true;
        }
    }
}

void complain_about_mnemonic(struct type_checker *checker, const struct instruction *instruction)
{
    struct unit *unit = checker->unit;
    const struct atom *atom = atom_at(&unit->names, instruction->mnemonic);
    struct inquiry inquiry = {.unit = unit,
                              .platform = &checker->platform,
                              .text = atom->text,
                              .span = instruction->mnemonic_span,
                              .scratch = {.job = unit->job}};
    if (count_hidden_error(unit))
        return;
    bool is_split = mnemonic_split(atom->text, atom->length, &inquiry.mnemonic, inquiry.places);
    learn_vocabulary(&inquiry);
    if (!inquiry.mnemonic.opcode)
        complain_about_opcode(&inquiry);
    else if (!is_split)
        report(unit, RULE_BAD_MODIFIER, inquiry.span, "no instruction has this many modifiers");
    else if (!complain_about_unknown_word(&inquiry) && !complain_about_bytes(&inquiry) &&
             !complain_about_combination(&inquiry) && !complain_about_order(&inquiry) &&
             !complain_about_one_word(&inquiry) && !complain_about_untyped(&inquiry))
        complain_about_nearest_form(&inquiry);
    job_free(unit->job, inquiry.scratch.text);
}
