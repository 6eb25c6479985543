/* Finds the one edit that makes a wrong mnemonic legal, by trying each against the table. */
#include "check/instruction/inquiry.h"

#include "isa/notation.h"

static void suggest(struct inquiry *inquiry, struct diagnostic *diagnostic, struct mnemonic better,
                    enum fix_certainty certainty)
{
    add_help(inquiry->unit, diagnostic, "write %s", spell_mnemonic(inquiry, &better));
    offer_mnemonic(inquiry, diagnostic, better, certainty);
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
            add_help(inquiry->unit, diagnostic, "write %s, and " B8_ADVICE,
                     spell_mnemonic(inquiry, &wide));
            return true;
        }
    }
    return false;
}

static bool is_plain_list(uint16_t expression)
{
    enum expression_kind operation = table_expressions[expression].operation;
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
    const char *name = spell_mnemonic(inquiry, &named);
    const char *subject =
        cause ? arena_printf(&inquiry->unit->arena, "%s with %s", name, modifier_name(cause))
              : name;
    struct span span = span_of_modifier(inquiry, offender ? offender : cause);
    enum rule rule = clause->kind == CLAUSE_REQUIRE && !offender ? RULE_MISSING_MODIFIER
                     : is_type(offender)                         ? RULE_INSTRUCTION_TYPE
                                                                 : RULE_BAD_MODIFIER;
    const struct form *form = setting->match->form;
    if (clause->text)
        report(inquiry->unit, rule, span, "%s: %s", spell_mnemonic(inquiry, &inquiry->mnemonic),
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
    struct setting setting = {&match, &inquiry->checker->platform};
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

static struct mnemonic in_table_order(const struct inquiry *inquiry, struct mnemonic legal)
{
    struct match match;
    struct setting setting = {&match, &inquiry->checker->platform};
    for (const struct form *form = forms_begin(legal.opcode); form < forms_end(legal.opcode);
         form++)
        if (match_form(form, &legal, &match) && !broken_clause(&setting))
            return match_mnemonic(&match);
    return legal;
}

static bool mean_the_same(const struct inquiry *inquiry, struct mnemonic a, struct mnemonic b)
{
    a = in_table_order(inquiry, a);
    b = in_table_order(inquiry, b);
    return a.count == b.count && !memcmp(a.words, b.words, a.count * sizeof *a.words);
}

/* Whether leaving out or changing some one word would make the mnemonic legal too. */
static bool has_other_reading(const struct inquiry *inquiry)
{
    struct choices others = {.count = 0};
    for (unsigned i = 0; i < inquiry->mnemonic.count; i++) {
        find_replacements(inquiry, i, &others);
        if (others.count || is_legal(inquiry, mnemonic_without(inquiry->mnemonic, i)))
            return true;
    }
    return false;
}

static bool complain_about_order(struct inquiry *inquiry)
{
    const struct mnemonic *mnemonic = &inquiry->mnemonic;
    struct mnemonic best = *mnemonic;
    best.glued = best.count;
    if (is_legal(inquiry, best)) {
        suggest(inquiry,
                report(inquiry->unit, RULE_BAD_MODIFIER, inquiry->span,
                       "'%s' is part of the instruction's name, so no space may come before it",
                       word_text(inquiry, mnemonic->glued)),
                best, FIX_CERTAIN);
        return true;
    }
    unsigned stray = mnemonic->count;
    bool is_certain = true;
    for (unsigned from = mnemonic->count; from-- > 0;) {
        struct mnemonic rest = mnemonic_without(*mnemonic, from);
        is_certain &= !is_legal(inquiry, rest);
        for (unsigned to = 0; to < mnemonic->count; to++) {
            struct mnemonic moved = mnemonic_with(rest, to, mnemonic->words[from]);
            if (passes_its_like(mnemonic, from, to) || !is_legal(inquiry, moved))
                continue;
            if (stray == mnemonic->count) {
                stray = from;
                best = moved;
            }
            is_certain &= mean_the_same(inquiry, best, moved);
        }
    }
    if (stray == mnemonic->count)
        return false;
    suggest(inquiry,
            report(inquiry->unit, RULE_BAD_MODIFIER, word_span(inquiry, stray),
                   "'%s' is in the wrong place", modifier_name(mnemonic->words[stray])),
            best, is_certain ? FIX_CERTAIN : FIX_GUESS);
    return true;
}

static bool share_a_slot(enum opcode opcode, enum modifier a, enum modifier b)
{
    for (const struct form *form = forms_begin(opcode); form < forms_end(opcode); form++)
        for (unsigned i = 0; i < form->slots.count; i++)
            if (list_has(form_slot(form, i)->words, a) && list_has(form_slot(form, i)->words, b))
                return true;
    return false;
}

/* Either copy may be a slip for another word. */
static bool is_mere_repeat(const struct inquiry *inquiry, enum modifier word)
{
    for (unsigned i = 0; i < inquiry->mnemonic.count; i++) {
        struct mnemonic other = inquiry->mnemonic;
        for (other.words[i] = 1; inquiry->mnemonic.words[i] == word && other.words[i] < MOD_COUNT;
             other.words[i]++)
            if (inquiry->vocabulary[other.words[i]] && is_legal(inquiry, other))
                return false;
    }
    return true;
}

/* False if no other type would let the word stay. */
static bool advise_other_type(struct inquiry *inquiry, struct diagnostic *diagnostic,
                              unsigned index)
{
    const struct mnemonic *mnemonic = &inquiry->mnemonic;
    struct choices types = {.count = 0};
    for (unsigned i = mnemonic->count; i-- > 0;) {
        if (i == index || !is_type(mnemonic->words[i]))
            continue;
        find_replacements(inquiry, i, &types);
        if (!types.count)
            continue;
        add_help(inquiry->unit, diagnostic, "%s has no form with it; it goes with %s",
                 modifier_name(mnemonic->words[i]), spell_choices(inquiry, &types));
        return true;
    }
    return false;
}

/* The index of a word that could go in place of this one, or else `index`. */
static unsigned rival_of(const struct inquiry *inquiry, unsigned index)
{
    const struct mnemonic *mnemonic = &inquiry->mnemonic;
    enum modifier word = mnemonic->words[index];
    unsigned rival = index;
    for (unsigned i = 0; i < mnemonic->count; i++)
        if (i != index &&
            (mnemonic->words[i] == word ||
             (rival == index && share_a_slot(mnemonic->opcode, word, mnemonic->words[i]))))
            rival = i;
    return rival;
}

static void complain_about_extra_word(struct inquiry *inquiry, unsigned index)
{
    const struct mnemonic *mnemonic = &inquiry->mnemonic;
    struct mnemonic rest = mnemonic_without(*mnemonic, index);
    unsigned other = rival_of(inquiry, index);
    enum modifier word = mnemonic->words[index];
    enum modifier rival = other == index ? MOD_NONE : mnemonic->words[other];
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
                            spell_mnemonic(inquiry, &rest), name);

    struct mnemonic converse = mnemonic_without(*mnemonic, other);
    if (rival && is_legal(inquiry, converse) && !mean_the_same(inquiry, rest, converse))
        add_help(unit, diagnostic, "keep the one that is meant: %s or %s",
                 spell_mnemonic(inquiry, &rest), spell_mnemonic(inquiry, &converse));
    else if (rival == word)
        suggest(inquiry, diagnostic, rest, is_mere_repeat(inquiry, word) ? FIX_CERTAIN : FIX_GUESS);
    else if (rival && !is_type(word))
        add_help(unit, diagnostic,
                 "keep the one that is meant; with the other modifiers only %s is legal",
                 modifier_name(rival));
    else if (!rival && advise_other_type(inquiry, diagnostic, index))
        return;
    else if (matters(inquiry, index))
        say_what_is_lacking(inquiry, diagnostic, index);
    else
        suggest(inquiry, diagnostic, rest, FIX_GUESS);
}

/* The type that does to the same bits what was asked, or MOD_NONE: .b32 for and.u32, but neither
 * .u32 nor .s32 for min.b32. */
static enum modifier equivalent_type(const struct choices *legal, enum type written)
{
    enum type found = TYPE_NONE;
    for (size_t i = 0; i < legal->count; i++) {
        enum type type = (enum type)legal->words[i];
        if (type_bits(type) != type_bits(written))
            continue;
        if (found || (type_class(type) != CLASS_BITS && type_class(written) != CLASS_BITS))
            return MOD_NONE;
        found = type;
    }
    return (enum modifier)found;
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
    struct diagnostic *diagnostic =
        report(inquiry->unit, is_type(word) ? RULE_INSTRUCTION_TYPE : RULE_BAD_MODIFIER,
               word_span(inquiry, index), "%s cannot have %s'%s'",
               spell_mnemonic(inquiry, &inquiry->mnemonic), is_type(word) ? "the type " : "",
               modifier_name(word));
    if (advise_synonym(inquiry, diagnostic, index))
        return true;
    if (aspect_of(word)) {
        say_what_is_lacking(inquiry, diagnostic, index);
        return true;
    }
    add_help(inquiry->unit, diagnostic, "here it takes %s", spell_choices(inquiry, &legal));
    struct mnemonic better = inquiry->mnemonic;
    better.words[index] = is_type(word) ? equivalent_type(&legal, (enum type)word) : MOD_NONE;
    if (better.words[index])
        offer_mnemonic(inquiry, diagnostic, better, FIX_GUESS);
    return true;
}

/* False if the word has no legal place. */
static bool find_place(const struct inquiry *inquiry, enum modifier word, struct mnemonic *longer)
{
    const struct mnemonic *mnemonic = &inquiry->mnemonic;
    for (unsigned i = 0; inquiry->vocabulary[word] && i <= mnemonic->count; i++) {
        *longer = mnemonic_with(*mnemonic, is_type(word) ? mnemonic->count - i : i, word);
        if (is_legal(inquiry, *longer))
            return true;
    }
    return false;
}

/* A word that an instruction must have, and that says nothing about what it computes. */
static bool is_formality(enum modifier word)
{
    return word == MOD_sync || word == MOD_aligned ||
           (is_type(word) && type_class((enum type)word) == CLASS_BITS);
}

static bool complain_about_missing_word(struct inquiry *inquiry)
{
    const struct mnemonic *mnemonic = &inquiry->mnemonic;
    struct choices legal = {.count = 0};
    struct mnemonic example = *mnemonic, longer;
    enum modifier chosen = MOD_NONE;
    unsigned mending = 0;
    for (enum modifier word = 1; mnemonic->count < MAX_MODIFIERS && word < MOD_COUNT; word++) {
        if (!find_place(inquiry, word, &longer))
            continue;
        bool does_mend = mends(inquiry, longer), is_usual = word == MOD_rn || word == MOD_lo;
        if (does_mend ? !mending || is_usual : !mending && (!chosen || is_usual)) {
            chosen = word;
            example = in_table_order(inquiry, longer);
        }
        mending += does_mend;
        legal.words[legal.count++] = word;
    }
    if (!legal.count)
        return false;
    struct diagnostic *diagnostic =
        report(inquiry->unit, RULE_MISSING_MODIFIER, inquiry->span, "%s needs %s",
               spell_mnemonic(inquiry, mnemonic), spell_choices(inquiry, &legal));
    if (legal.count == 1) {
        bool is_certain = is_formality(chosen) && !has_other_reading(inquiry);
        suggest(inquiry, diagnostic, example, is_certain ? FIX_CERTAIN : FIX_GUESS);
    } else if (!say_how_to_choose(inquiry, diagnostic, chosen)) {
        add_help(inquiry->unit, diagnostic, "for example %s", spell_mnemonic(inquiry, &example));
        if (mending == 1 || chosen == MOD_rn || chosen == MOD_lo)
            offer_mnemonic(inquiry, diagnostic, example, FIX_GUESS);
    }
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
    add_help(inquiry->unit,
             report(inquiry->unit, RULE_INSTRUCTION_TYPE, inquiry->span,
                    "%s needs types that say what the bits mean, not .bN",
                    opcode_name(typed.opcode)),
             "write %s for unsigned numbers, with .sN for signed ones and .fN for floats",
             spell_mnemonic(inquiry, &typed));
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
    struct setting setting = {&match, &inquiry->checker->platform};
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
    const char *text = spell_mnemonic(inquiry, mnemonic);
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

static void complain_about_words(struct inquiry *inquiry)
{
    const struct diagnostics *all = &inquiry->unit->diagnostics;
    uint32_t earlier = all->shown.count;
    if (!complain_about_bytes(inquiry) && !complain_about_combination(inquiry) &&
        !complain_about_order(inquiry) && !complain_about_one_word(inquiry) &&
        !complain_about_untyped(inquiry))
        complain_about_nearest_form(inquiry);
    const char *advice = advice_on_slip(&inquiry->mnemonic);
    if (advice && all->shown.count > earlier) {
        all->shown.items[earlier]->help = advice;
        all->shown.items[earlier]->fix = (struct fix){0};
    }
}

void complain_about_mnemonic(struct type_checker *checker, const struct instruction *instruction)
{
    struct unit *unit = checker->unit;
    const struct atom *atom = atom_at(&unit->names, instruction->mnemonic);
    struct inquiry inquiry = {.unit = unit,
                              .checker = checker,
                              .instruction = instruction,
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
    else if (!complain_about_unknown_word(&inquiry))
        complain_about_words(&inquiry);
    job_free(unit->job, inquiry.scratch.text);
}
