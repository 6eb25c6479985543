/* Words that PTX does not have. The nearest spelling is named only if it is the one near word, and
 * what other languages call a thing comes first: ".neq" is nearer to ".eq" than it means. */
#include "check/instruction/inquiry.h"

#include "base/suggest.h"

struct translation {
    const char *foreign, *native;
};

static const struct translation opcode_synonyms[] = {
    {"jmp", "bra"},  {"jump", "bra"},    {"br", "bra"},   {"goto", "bra"},    {"return", "ret"},
    {"load", "ld"},  {"store", "st"},    {"lsl", "shl"},  {"sll", "shl"},     {"sal", "shl"},
    {"sel", "selp"}, {"select", "selp"}, {"cmp", "setp"}, {"atomic", "atom"},
};

static const struct translation missing_opcodes[] = {
    {"mod", "rem gives the remainder of a division that rounds toward zero, as C's % does"},
    {"exp", "PTX has only ex2: multiply by log2(e) first"},
    {"log", "PTX has only lg2: multiply its result by ln(2)"},
    {"ln", "PTX has only lg2: multiply its result by ln(2)"},
    {"pow", "PTX has no power: take ex2 of the exponent times lg2 of the base"},
    {"tan", "PTX has no tangent: divide sin by cos"},
    {"sar", "shr keeps the sign if its type is .sN"},
    {"sra", "shr keeps the sign if its type is .sN"},
    {"asr", "shr keeps the sign if its type is .sN"},
    {"srl", "shr shifts zeros in if its type is .uN or .bN"},
    {"lsr", "shr shifts zeros in if its type is .uN or .bN"},
    {"rol", "rotate with shf.l.wrap.b32, giving it the value twice"},
    {"ror", "rotate with shf.r.wrap.b32, giving it the value twice"},
    {"inc", "use add with the immediate 1"},
    {"dec", "use sub with the immediate 1"},
    {"nand", "use and, and then not"},
    {"nor", "use or, and then not"},
    {"xnor", "use xor, and then not"},
    {"nop", "PTX has no empty instruction; leave it out"},
    {"lea", "mov takes a variable's address, and add or mad computes one"},
    {"ctz", "count trailing zeros with brev and then clz"},
};

static const struct translation modifier_synonyms[] = {
    {".rd", ".rm"},
    {".ru", ".rp"},
    {".rne", ".rn"},
    {".rtz", ".rz"},
    {".rtn", ".rm"},
    {".rtp", ".rp"},
    {".rte", ".rn"},
    {".rdi", ".rmi"},
    {".rui", ".rpi"},
    {".neq", ".ne"},
    {".lte", ".le"},
    {".gte", ".ge"},
    {".leq", ".le"},
    {".geq", ".ge"},
    {".seq_cst", ".sc"},
    {".block", ".cta"},
    {".device", ".gpu"},
    {".system", ".sys"},
    {".gl", ".gpu"},
    {".gpu", ".gl"},
    {".float", ".f32"},
    {".double", ".f64"},
    {".half", ".f16"},
    {".fp16", ".f16"},
    {".fp32", ".f32"},
    {".fp64", ".f64"},
    {".constant", ".const"},
    {".smem", ".shared"},
    {".gmem", ".global"},
    {".xchg", ".exch"},
    {".commit", ".commit_group"},
    {".wait", ".wait_group"},
};

static const char *translate(const struct translation *table, size_t count, const char *word)
{
    for (size_t i = 0; i < count; i++)
        if (!strcmp(table[i].foreign, word))
            return table[i].native;
    return NULL;
}

static const char *nearest_opcode(const struct inquiry *inquiry, const char *typed)
{
    /* Among words as short as "cp" and "sad", one edit leads anywhere. */
    enum { SHORT = 3 };
    struct suggestion any = suggestion_for(typed, strlen(typed)), fitting = any;
    for (enum opcode opcode = 1; opcode < OP_COUNT; opcode++) {
        struct mnemonic candidate = inquiry->mnemonic;
        struct suggestion trial = fitting;
        candidate.opcode = opcode;
        suggestion_offer(&any, opcode_name(opcode));
        if (suggestion_offer(&trial, opcode_name(opcode)) || trial.is_tied)
            fitting = mends(inquiry, candidate) ? trial : fitting;
    }
    if (fitting.best)
        return fitting.is_tied ? NULL : fitting.best;
    return any.is_tied || (strlen(typed) <= SHORT && any.cost > 1) ? NULL : any.best;
}

void complain_about_opcode(struct inquiry *inquiry)
{
    struct unit *unit = inquiry->unit;
    size_t length = strcspn(inquiry->text, ". ");
    const char *typed = arena_string(&unit->arena, inquiry->text, length);
    struct span span = inquiry->span;
    if (span.end - span.begin > length)
        span.end = span.begin + (uint32_t)length;
    struct diagnostic *diagnostic =
        report(unit, RULE_UNKNOWN_INSTRUCTION, span, "unknown instruction '%s'", typed);
    const char *advice = translate(missing_opcodes, COUNT_OF(missing_opcodes), typed);
    if (advice) {
        add_help(unit, diagnostic, "%s", advice);
        return;
    }
    const char *best = translate(opcode_synonyms, COUNT_OF(opcode_synonyms), typed);
    if (!best && !(best = nearest_opcode(inquiry, typed)))
        return;
    add_help(unit, diagnostic, "did you mean '%s'?", best);
    struct mnemonic better = inquiry->mnemonic;
    better.opcode = opcode_find(best, strlen(best));
    if (mends(inquiry, better))
        add_fix(unit, diagnostic, span, best, FIX_GUESS);
}

static struct mnemonic respelt(const struct inquiry *inquiry, unsigned index, const char *word)
{
    struct mnemonic better = inquiry->mnemonic;
    better.words[index] = modifier_find(word, strlen(word));
    return better;
}

static void offer_word(struct inquiry *inquiry, struct diagnostic *diagnostic, unsigned index,
                       const char *word)
{
    struct span span = word_span(inquiry, index);
    if (span.begin != inquiry->span.begin && mends(inquiry, respelt(inquiry, index, word)))
        add_fix(inquiry->unit, diagnostic, span, word, FIX_GUESS);
}

static const char *synonym_of(const struct inquiry *inquiry, unsigned index)
{
    const char *typed = word_text(inquiry, index);
    if (inquiry->mnemonic.opcode == OP_shfl && !strcmp(typed, ".xor"))
        return ".bfly";
    /* A block's own shared memory has both names, and is part of its cluster's. */
    static const char *const shared[] = {".shared::cta", ".shared", ".shared::cluster"};
    bool is_own = !strcmp(typed, shared[0]) || !strcmp(typed, shared[1]);
    for (size_t i = 0; is_own && i < COUNT_OF(shared); i++)
        if (is_legal(inquiry, respelt(inquiry, index, shared[i])))
            return shared[i];
    return translate(modifier_synonyms, COUNT_OF(modifier_synonyms), typed);
}

bool advise_synonym(struct inquiry *inquiry, struct diagnostic *diagnostic, unsigned index)
{
    const char *synonym = synonym_of(inquiry, index);
    if (!synonym || !is_legal(inquiry, respelt(inquiry, index, synonym)))
        return false;
    add_help(inquiry->unit, diagnostic, "here that is written '%s'", synonym);
    offer_word(inquiry, diagnostic, index, synonym);
    return true;
}

/* Null if no word is near, or several are. It looks at every word of PTX, so that a misspelt
 * ".release" does not turn into ".relaxed" where only that is legal. */
static const char *nearest_modifier(const char *typed, const struct choices *legal)
{
    struct suggestion any = suggestion_for(typed + 1, strlen(typed + 1)), fitting = any;
    for (size_t i = 0; i < legal->count; i++)
        suggestion_offer(&fitting, modifier_name(legal->words[i]) + 1);
    for (enum modifier word = 1; word < MOD_COUNT; word++)
        suggestion_offer(&any, modifier_name(word) + 1);
    const struct suggestion *nearest = fitting.best && fitting.cost == any.cost ? &fitting : &any;
    return nearest->best && !nearest->is_tied ? nearest->best - 1 : NULL;
}

bool complain_about_unknown_word(struct inquiry *inquiry)
{
    struct unit *unit = inquiry->unit;
    unsigned index = 0;
    while (index < inquiry->mnemonic.count && inquiry->mnemonic.words[index])
        index++;
    if (index == inquiry->mnemonic.count)
        return false;
    const char *typed = word_text(inquiry, index);
    struct diagnostic *diagnostic =
        report(unit, RULE_BAD_MODIFIER, word_span(inquiry, index), "%s has no modifier '%s'",
               opcode_name(inquiry->mnemonic.opcode), typed);
    if (advise_synonym(inquiry, diagnostic, index))
        return true;
    struct choices legal;
    find_replacements(inquiry, index, &legal);
    const char *meant = synonym_of(inquiry, index);
    meant = meant ? meant : nearest_modifier(typed, &legal);
    struct mnemonic better = meant ? respelt(inquiry, index, meant) : inquiry->mnemonic;
    const char *advice = advice_on_slip(&better);
    if (!strcmp(typed, ".sub") && inquiry->vocabulary[MOD_inc])
        add_help(unit, diagnostic, "negate the value and use .add");
    else if (advice)
        add_help(unit, diagnostic, "%s", advice);
    else if (meant && inquiry->vocabulary[better.words[index]])
        add_help(unit, diagnostic, "did you mean '%s'?", meant);
    else if (legal.count)
        add_help(unit, diagnostic, "here it takes %s", spell_choices(inquiry, &legal));
    if (meant && !advice)
        offer_word(inquiry, diagnostic, index, meant);
    return true;
}
