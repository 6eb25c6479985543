/* The opcodes and modifiers of the instruction table that the target may have. */
#include "base/text.h"
#include "isa/describe.h"
#include "isa/evaluate.h"
#include "lsp/completion.h"

static bool has_word(const struct mnemonic *mnemonic, enum modifier word)
{
    for (unsigned i = 0; i < mnemonic->count; i++)
        if (mnemonic->words[i] == word)
            return true;
    return false;
}

/* Whether the condition will hold whatever is added to the mnemonic. */
static bool must_hold(const struct mnemonic *mnemonic, uint16_t condition)
{
    const struct expression *node = &table_expressions[condition];
    const uint16_t *operands = node->operands;
    switch (node->operation) {
    case EXPR_NONE:
        return true;
    case EXPR_OPCODE:
        return node->value == mnemonic->opcode;
    case EXPR_WORD:
        return has_word(mnemonic, (enum modifier)node->value);
    case EXPR_AND:
        return must_hold(mnemonic, operands[0]) && must_hold(mnemonic, operands[1]);
    case EXPR_OR:
        return must_hold(mnemonic, operands[0]) || must_hold(mnemonic, operands[1]);
    case EXPR_LIST:
        for (unsigned i = 0; i < operands[1]; i++)
            if (has_word(mnemonic, (enum modifier)table_lists[operands[0] + i]))
                return true;
        return false;
    default:
        return false;
    }
}

static bool form_may_suit(const struct form *form, const struct mnemonic *mnemonic,
                          const struct audience *audience)
{
    struct match match;
    if (match_loosely(form, mnemonic, &match))
        return false;
    struct clause_cursor cursor = {0};
    for (const struct clause *clause; (clause = next_clause(form, &cursor));) {
        bool is_obstacle =
            clause->kind == CLAUSE_ACCIDENT ||
            (clause->kind == CLAUSE_NEEDS && !gate_suits(clause->gate, audience)) ||
            (clause->kind == CLAUSE_DIALECT && audience->platform.dialect == DIALECT_PTX);
        if (is_obstacle && must_hold(mnemonic, clause->condition))
            return false;
    }
    return true;
}

static bool may_suit(const struct mnemonic *mnemonic, const struct audience *audience)
{
    for (const struct form *form = forms_begin(mnemonic->opcode);
         form < forms_end(mnemonic->opcode); form++)
        if (form_may_suit(form, mnemonic, audience))
            return true;
    return false;
}

static void offer_opcodes(struct completion *completion)
{
    for (unsigned opcode = OP_NONE + 1; opcode < OP_COUNT; opcode++) {
        struct mnemonic mnemonic = {.opcode = (enum opcode)opcode};
        if (may_suit(&mnemonic, &completion->request->cursor.audience))
            offer(completion, COMPLETE_KEYWORD, opcode_name(mnemonic.opcode), NULL);
    }
}

static void offer_modifiers(struct completion *completion, const char *text, size_t length)
{
    bool can_follow[MOD_COUNT] = {false};
    struct mnemonic mnemonic;
    if (!mnemonic_split(text, length, &mnemonic, NULL) || mnemonic.count == MAX_MODIFIERS)
        return;
    complete_modifiers(text, length, can_follow);
    mnemonic.glued = ++mnemonic.count;
    for (unsigned modifier = MOD_NONE + 1; modifier < MOD_COUNT; modifier++) {
        mnemonic.words[mnemonic.count - 1] = (enum modifier)modifier;
        if (can_follow[modifier] && may_suit(&mnemonic, &completion->request->cursor.audience))
            offer(completion, COMPLETE_KEYWORD, modifier_name((enum modifier)modifier) + 1, NULL);
    }
}

void complete_mnemonic(struct completion *completion)
{
    const struct excerpt *excerpt = &completion->request->cursor.excerpt;
    const char *typed = excerpt->source.text + completion->begin;
    const char *dot = last_byte(typed, '.', excerpt->offset - completion->begin);
    if (!dot) {
        offer_opcodes(completion);
        return;
    }
    completion->begin += (uint32_t)(dot - typed) + 1;
    offer_modifiers(completion, typed, (size_t)(dot - typed));
}
