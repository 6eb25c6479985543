/* Operands that are right, in the wrong order or under a neighbouring mnemonic. Converting one of
 * them, as the plain advice says, would give a program that assembles and is wrong. */
#include "check/instruction/inquiry.h"

#include "isa/describe.h"

struct case_at_hand {
    struct type_checker *checker;
    struct unit *unit;
    struct diagnostic *diagnostic;
    const struct instruction *instruction;
    const struct signature *nearest;
    struct mnemonic mnemonic;
};

static bool takes_operands(const struct type_checker *checker, const struct signature *signature,
                           const struct instruction *instruction)
{
    if (!signature->available || signature->tolerated || signature->accident ||
        signature->ignored || signature->operand_count != instruction->operand_count)
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        struct operand copy = instruction->operands[i];
        struct misfit misfit;
        if (!operand_fits(checker, &copy, &signature->operands[i], &misfit) &&
            misfit.reason != MISFIT_UNKNOWN_NAME)
            return false;
    }
    return true;
}

const struct signature *signature_taking(struct type_checker *checker,
                                         const struct mnemonic *mnemonic,
                                         const struct instruction *instruction)
{
    struct buffer text = {.job = checker->unit->job};
    mnemonic_append(mnemonic, &text);
    uint32_t atom = intern(&checker->unit->names, text.text, text.length);
    job_free(text.job, text.text);
    const struct signature *signature = signatures_of(checker, atom);
    while (signature && !takes_operands(checker, signature, instruction))
        signature = signature->next;
    return signature;
}

static void advise(const struct case_at_hand *slip, const char *help, struct span span,
                   const char *replacement, enum fix_certainty certainty)
{
    slip->diagnostic->help = help;
    slip->diagnostic->fix = (struct fix){span, replacement, certainty};
}

static const char *text_of(const struct case_at_hand *slip, uint32_t begin, uint32_t end)
{
    return arena_string(&slip->unit->arena, slip->unit->source.text + begin, end - begin);
}

static bool fits_with(const struct case_at_hand *slip, struct operand *operands)
{
    struct instruction changed = *slip->instruction;
    changed.operands = operands;
    return signature_taking(slip->checker, &slip->mnemonic, &changed);
}

/* The vector of one element that ldmatrix.x1 gives. */
static bool lacks_braces(const struct case_at_hand *slip)
{
    const struct instruction *instruction = slip->instruction;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        struct operand operands[MAX_OPERANDS], bare = instruction->operands[i];
        if (bare.kind != OPERAND_NAME || slip->nearest->operands[i].count != 1)
            continue;
        memcpy(operands, instruction->operands, instruction->operand_count * sizeof *operands);
        operands[i] = (struct operand){.kind = OPERAND_VECTOR, .count = 1, .items = &bare};
        if (!fits_with(slip, operands))
            continue;
        const char *braced =
            arena_printf(&slip->unit->arena, "{%s}", text_of(slip, bare.span.begin, bare.span.end));
        advise(slip,
               arena_printf(&slip->unit->arena, "write %s: one element needs braces too", braced),
               bare.span, braced, FIX_CERTAIN);
        return true;
    }
    return false;
}

/* Moves one operand to another place, or with `swaps` exchanges the two. */
static void rearrange(const struct instruction *instruction, uint32_t from, uint32_t to, bool swaps,
                      struct operand *operands)
{
    memcpy(operands, instruction->operands, instruction->operand_count * sizeof *operands);
    if (swaps)
        operands[from] = operands[to];
    else if (from < to)
        memmove(operands + from, operands + from + 1, (to - from) * sizeof *operands);
    else
        memmove(operands + to + 1, operands + to, (from - to) * sizeof *operands);
    operands[to] = instruction->operands[from];
}

/* Counts the orders, one move or one swap away, in which the operands fit, and gives one. */
static unsigned count_orders(const struct case_at_hand *slip, struct operand *found)
{
    uint32_t count = slip->instruction->operand_count;
    unsigned orders = 0;
    for (uint32_t from = 0; from < count; from++) {
        for (uint32_t to = 0; to < count; to++) {
            for (int swaps = 0; swaps < 2 && from != to; swaps++) {
                bool are_neighbours = from == to + 1 || to == from + 1;
                if (swaps ? from > to : are_neighbours)
                    continue;
                struct operand operands[MAX_OPERANDS];
                rearrange(slip->instruction, from, to, swaps, operands);
                if (fits_with(slip, operands) && !orders++)
                    memcpy(found, operands, count * sizeof *operands);
            }
        }
    }
    return orders;
}

static const char *form_of(const struct case_at_hand *slip, const struct signature *signature)
{
    struct buffer text = {.job = slip->unit->job};
    describe_signature(signature, &text);
    const char *form = arena_string(&slip->unit->arena, text.text, text.length);
    job_free(text.job, text.text);
    return form;
}

static const char *respell_operands(const struct case_at_hand *slip, const struct operand *order)
{
    const struct operand *written = slip->instruction->operands;
    const char *text = "";
    for (uint32_t i = 0; i < slip->instruction->operand_count; i++)
        text = arena_printf(&slip->unit->arena, "%s%s%s", text,
                            i ? text_of(slip, written[i - 1].span.end, written[i].span.begin) : "",
                            text_of(slip, order[i].span.begin, order[i].span.end));
    return text;
}

static bool is_out_of_order(const struct case_at_hand *slip, unsigned misses)
{
    const struct instruction *instruction = slip->instruction;
    struct arena *arena = &slip->unit->arena;
    struct operand order[MAX_OPERANDS];
    /* One wrong operand can be moved to a lenient place by chance, unless it is the result. */
    bool is_plausible = misses > 1 || slip->nearest->opcode == OP_cvt ||
                        slip->diagnostic->rule == RULE_PREDICATE_TYPE ||
                        (slip->diagnostic->rule == RULE_OPERAND_KIND &&
                         slip->diagnostic->span.begin == instruction->operands[0].span.begin);
    unsigned orders = is_plausible ? count_orders(slip, order) : 0;
    if (!orders)
        return false;
    const char *first = slip->nearest->operands[0].kind == SPEC_ADDRESS ? "the address comes first"
                                                                        : "the result comes first";
    struct span all = {instruction->operands[0].span.begin,
                       instruction->operands[instruction->operand_count - 1].span.end};
    if (slip->nearest->opcode == OP_cvt)
        advise(slip, "are the operands or the types swapped? The result comes first in both", all,
               NULL, FIX_GUESS);
    else if (orders > 1 || order[0].span.begin == all.begin)
        advise(slip,
               arena_printf(arena, "the operands are in the wrong order; the form is %s",
                            form_of(slip, slip->nearest)),
               all, orders > 1 ? NULL : respell_operands(slip, order), FIX_GUESS);
    else
        advise(slip, arena_printf(arena, "the operands are swapped: %s", first), all,
               respell_operands(slip, order), FIX_GUESS);
    return true;
}

struct neighbour {
    enum modifier old, new; /* either may be none */
    const char *reason;
};

static const char vector_length[] = "the number of elements is part of the mnemonic";

static const struct neighbour neighbours[] = {
    {MOD_NONE, MOD_parity, "a 32-bit phase is a parity, which needs .parity"},
    {MOD_parity, MOD_NONE, "a 64-bit state from mbarrier.arrive goes without .parity"},
    {MOD_lo, MOD_wide, "a result of twice the width needs .wide"},
    {MOD_NONE, MOD_L2_cache_hint, "a cache policy needs .L2::cache_hint"},
    {MOD_NONE, MOD_v2, vector_length},
    {MOD_NONE, MOD_v4, vector_length},
    {MOD_NONE, MOD_v8, vector_length},
};

/* The signature with one word changed or added that takes the operands, or null. */
static const struct signature *try_neighbour(const struct case_at_hand *slip,
                                             const struct neighbour *edit)
{
    const struct mnemonic *written = &slip->mnemonic;
    for (unsigned i = 0; i <= written->count && written->count < MAX_MODIFIERS; i++) {
        if (edit->old && (i == written->count || written->words[i] != edit->old))
            continue;
        struct mnemonic other = edit->old ? mnemonic_without(*written, i) : *written;
        other = edit->new ? mnemonic_with(other, i, edit->new) : other;
        if (mnemonic_is_legal(&other, &slip->checker->platform))
            return signature_taking(slip->checker, &other, slip->instruction);
    }
    return NULL;
}

/* A file may have a million errors, and most need no search. */
static bool may_suit_neighbour(const struct case_at_hand *slip)
{
    enum rule rule = slip->diagnostic->rule;
    enum opcode opcode = slip->nearest->opcode;
    if (rule == RULE_OPERAND_COUNT || rule == RULE_VECTOR_OPERAND || rule == RULE_OPERAND_KIND)
        return opcode != OP_mov;
    return opcode == OP_mbarrier || has_modifier(slip->nearest, MOD_lo);
}

static bool suits_neighbour(const struct case_at_hand *slip)
{
    if (!may_suit_neighbour(slip))
        return false;
    for (const struct neighbour *edit = neighbours; edit < neighbours + COUNT_OF(neighbours);
         edit++) {
        const struct signature *other = try_neighbour(slip, edit);
        if (!other)
            continue;
        advise(slip,
               arena_printf(&slip->unit->arena, "%s: write %s", edit->reason, other->mnemonic),
               slip->instruction->mnemonic_span, other->mnemonic, FIX_GUESS);
        return true;
    }
    return false;
}

/* Where several operands miss, it is more likely the type that is wrong than all of them. */
static bool suits_other_width(const struct case_at_hand *slip)
{
    enum type written = slip->nearest->types[0];
    /* Wider registers under a half type may be meant to hold pairs. */
    bool is_plain = slip->nearest->type_count == 1 &&
                    (type_is_integral(written) || written == TYPE_f32 || written == TYPE_f64);
    for (unsigned bits = 16; is_plain && bits <= 64; bits *= 2) {
        struct neighbour edit = {(enum modifier)written,
                                 (enum modifier)type_of_class(type_class(written), bits), NULL};
        const struct signature *other = edit.new ? try_neighbour(slip, &edit) : NULL;
        if (!other)
            continue;
        advise(slip,
               arena_printf(&slip->unit->arena,
                            "these operands fit %s; %s needs registers of %u bits", other->mnemonic,
                            slip->nearest->mnemonic, type_bits(written)),
               slip->instruction->mnemonic_span, other->mnemonic, FIX_GUESS);
        return true;
    }
    return false;
}

static void consider_other_atomic(const struct case_at_hand *slip)
{
    struct mnemonic other = slip->mnemonic;
    other.opcode = other.opcode == OP_atom ? OP_red : other.opcode == OP_red ? OP_atom : OP_NONE;
    if (!other.opcode || !signature_taking(slip->checker, &other, slip->instruction))
        return;
    advise(slip,
           other.opcode == OP_red
               ? "atom's first operand gets the old value; write _ there to drop it"
               : "red gives no result; atom gives the old value",
           slip->instruction->mnemonic_span, NULL, FIX_GUESS);
}

void advise_on_operand_slip(struct type_checker *checker, struct diagnostic *diagnostic,
                            const struct instruction *instruction, const struct signature *nearest,
                            unsigned misses)
{
    struct case_at_hand slip = {checker, checker->unit, diagnostic, instruction, nearest, {0}};
    const struct atom *text = atom_at(&checker->unit->names, instruction->mnemonic);
    if (!diagnostic || !checker->unit->source.text || instruction->operand_count > MAX_OPERANDS ||
        !mnemonic_split(text->text, text->length, &slip.mnemonic, NULL) || slip.mnemonic.has_bank)
        return;
    if (!(misses && lacks_braces(&slip)) && !suits_neighbour(&slip) &&
        !(misses && is_out_of_order(&slip, misses)) && !(misses > 1 && suits_other_width(&slip)))
        consider_other_atomic(&slip);
}
