/* Predicates, registers and results that are read before they are written. */
#include "flow/solve.h"
#include "lint/observed.h"

enum { MAX_WRITES_EXAMINED = 16, MAX_ELEMENT_NOTES = 3, MANY = 3, UNROLLED = 6 };

enum certainty { NEVER_WRITTEN, WRITTEN_LATER, WRITTEN_ON_SOME_PATHS };

struct finding {
    const struct step *step;
    const struct use *use;
    enum rule rule;
    enum certainty certainty;
    /* These two are for WRITTEN_ON_SOME_PATHS. */
    struct unset_path path;
    const struct step *observer;
};

static const struct binding *binding_of(const struct flow *flow, uint32_t reg)
{
    return &flow->function->bindings[reg];
}

/* wgmma is given unset accumulators on purpose, with a predicate that tells it to ignore them. */
static bool may_ignore_accumulator(const struct flow *flow, const struct step *step,
                                   const struct use *use)
{
    bool truth = false;
    const struct operand *scale =
        step->signature->action == ACTION_wgmma ? selecting_operand(step, use, &truth) : NULL;
    if (!scale)
        return false;
    struct clue ignored = operand_clue(flow, step, scale, false, NULL);
    return ignored.kind != CLUE_ABSURD && clues_can_hold(flow, &ignored) != IMPOSSIBLE;
}

static bool ignores_accumulator(const struct step *step, const struct use *use)
{
    bool truth = false;
    const struct operand *scale =
        step->signature->action == ACTION_wgmma ? selecting_operand(step, use, &truth) : NULL;
    return scale && operand_is_literal(scale) && !scale->bits;
}

/* Whether the read comes before every write, which can then only reach it round a loop. */
static bool precedes_every_write(const struct flow *flow, const struct step *step,
                                 const struct use *use)
{
    if (step->instruction->guard && use->operand != step->instruction->guard)
        return false;
    uint32_t reader = (uint32_t)(step - flow->steps.items);
    uint32_t at = flow->tracks.items[use->reg].last;
    for (unsigned i = 0; at && i < MAX_WRITES_EXAMINED; i++, at = flow->values.items[at].earlier) {
        uint32_t writer = flow->values.items[at].step;
        if (writer == NO_INDEX || (writer != reader && !step_dominates(flow, reader, writer)))
            return false;
    }
    return !at;
}

static enum certainty certainty_of(const struct flow *flow, const struct step *step,
                                   const struct use *use)
{
    if (may_ignore_accumulator(flow, step, use))
        return WRITTEN_ON_SOME_PATHS;
    if (!flow->tracks.items[use->reg].last)
        return NEVER_WRITTEN;
    return use->value == UNSET || precedes_every_write(flow, step, use) ? WRITTEN_LATER
                                                                        : WRITTEN_ON_SOME_PATHS;
}

static enum rule rule_for(struct linter *linter, const struct finding *finding)
{
    const struct use *use = finding->use;
    const struct binding *binding = binding_of(linter->flow, use->reg);
    bool is_certain = finding->certainty != WRITTEN_ON_SOME_PATHS;
    if (!use->operand)
        return is_certain ? RULE_UNDEFINED_RESULT : RULE_MAYBE_UNDEFINED_REGISTER;
    if (is_certain && !use_matters(linter, finding->step, use))
        return is_filler(finding->step, use) ? RULE_UNDEFINED_FILLER : RULE_UNDEFINED_READ;
    if (binding->type == TYPE_pred)
        return is_certain ? RULE_UNDEFINED_PREDICATE : RULE_MAYBE_UNDEFINED_PREDICATE;
    return is_certain ? RULE_UNDEFINED_REGISTER : RULE_MAYBE_UNDEFINED_REGISTER;
}

static const char *complaint(const struct finding *finding, bool is_predicate)
{
    if (!finding->use->operand && finding->path.is_partial)
        return "is only partly written before this return";
    if (!finding->use->operand)
        return finding->certainty == WRITTEN_ON_SOME_PATHS
                   ? "is not written on every path to this return"
                   : "is not written before this return";
    if (finding->path.is_partial)
        return "is read here, but only part of it was written";
    if (finding->certainty == NEVER_WRITTEN)
        return is_predicate ? "is read here, but nothing sets it"
                            : "is read here, but nothing writes it";
    if (finding->certainty == WRITTEN_LATER)
        return is_predicate ? "is read here before it is set" : "is read here before it is written";
    return is_predicate ? "is not set on every path to here"
                        : "is not written on every path to here";
}

static void note_write(struct linter *linter, struct diagnostic *diagnostic,
                       const struct finding *finding)
{
    const struct flow *flow = linter->flow;
    uint32_t reg = finding->use->reg;
    if (!flow->tracks.items[reg].last) {
        add_note(linter->unit, diagnostic, binding_of(flow, reg)->symbol->span,
                 "it is declared here");
        return;
    }
    struct reaching reaching = reaching_definitions(flow, finding->use->value);
    uint32_t writer =
        reaching.count ? reaching.steps[0] : flow->values.items[flow->tracks.items[reg].last].step;
    const char *text = "it is written here, but a path leads round this";
    if (finding->path.is_partial)
        text = "one part is written here";
    else if (finding->certainty == WRITTEN_LATER)
        text = reaching.count ? "this write is too late for the first trip round the loop"
                              : "this write does not come before the read";
    if (writer != NO_INDEX && !(finding->path.turn_count == 1 &&
                                finding->path.turns[0].step == &flow->steps.items[writer]))
        add_note(linter->unit, diagnostic, step_span(&flow->steps.items[writer]), "%s", text);
}

static struct diagnostic *report_finding(struct linter *linter, const struct finding *finding)
{
    struct unit *unit = linter->unit;
    const struct use *use = finding->use;
    const char *name = reg_text(linter, use->reg);
    bool is_predicate = binding_of(linter->flow, use->reg)->type == TYPE_pred;
    struct span span =
        use->operand ? use->operand->span : finding->step->instruction->mnemonic_span;
    struct diagnostic *diagnostic =
        report(unit, finding->rule, span, "%s'%s' %s", use->operand ? "" : "the result ", name,
               complaint(finding, is_predicate));
    if (!diagnostic)
        return NULL;
    note_write(linter, diagnostic, finding);
    if (finding->certainty == WRITTEN_ON_SOME_PATHS) {
        note_unset_path(linter, diagnostic, &finding->path);
        if (finding->observer != finding->step)
            add_note(unit, diagnostic, step_span(finding->observer),
                     "the value then reaches this %s", finding->observer->signature->name);
        add_help(unit, diagnostic, "give '%s' a value %s", name,
                 finding->path.is_partial ? "in every part" : "before the paths part");
    } else if (is_predicate) {
        add_help(unit, diagnostic, "set it first, with setp or mov.pred");
    } else {
        add_help(unit, diagnostic, "%s first: until then it holds an arbitrary value",
                 binding_of(linter->flow, use->reg)->kind == SYMBOL_REGISTER
                     ? "write it"
                     : "store to it with st.param");
    }
    return diagnostic;
}

static bool wants_partial_findings(const struct linter *linter, const struct use *use)
{
    bool is_predicate = binding_of(linter->flow, use->reg)->type == TYPE_pred && use->operand;
    return rule_enabled(linter->unit, is_predicate ? RULE_MAYBE_UNDEFINED_PREDICATE
                                                   : RULE_MAYBE_UNDEFINED_REGISTER);
}

/* Older compilers put nothing after a call that they know not to return. */
static bool runs_off_after_call(const struct flow *flow, const struct step *step)
{
    return !step->instruction->mnemonic && step != flow->steps.items &&
           step[-1].block == step->block && step[-1].signature->action == ACTION_call;
}

/* Gives the rule that the use breaks, or RULE_COUNT. */
static enum rule examine(struct linter *linter, struct finding *finding)
{
    const struct flow *flow = linter->flow;
    const struct step *step = finding->step;
    const struct use *use = finding->use;
    if (runs_off_after_call(flow, step) || ignores_accumulator(step, use))
        return RULE_COUNT;
    finding->certainty = certainty_of(flow, step, use);
    if (finding->certainty == WRITTEN_ON_SOME_PATHS) {
        if (wants_partial_findings(linter, use))
            finding->observer = find_harmful_path(linter, step, use, &finding->path);
        if (!finding->observer)
            return RULE_COUNT;
    }
    return rule_for(linter, finding);
}

static bool is_element(const struct finding *finding)
{
    const struct instruction *instruction = finding->step->instruction;
    const struct operand *operand = finding->use->operand;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operand == &instruction->operands[i])
            return false;
    return operand && operand != instruction->guard;
}

static bool is_same_mistake(const struct finding *first, const struct finding *finding)
{
    return first && first->step == finding->step && first->rule == finding->rule &&
           finding->step->signature->action != ACTION_call && is_element(first) &&
           is_element(finding);
}

/* A function that leaves many registers unwritten in one way has one cause for it, if any. */
static bool is_one_of_many(const struct finding *finding, const uint32_t *counts)
{
    enum action action = finding->step->signature->action;
    bool is_doubtful = finding->rule == RULE_MAYBE_UNDEFINED_REGISTER ||
                       finding->rule == RULE_UNDEFINED_READ || action == ACTION_mma ||
                       action == ACTION_wmma_mma;
    return is_doubtful && counts[finding->rule] >= MANY;
}

/* The elements of one instruction's vectors, such as its accumulators, count as one mistake. */
static void report_findings(struct linter *linter, struct finding *const *by_reg)
{
    const struct flow *flow = linter->flow;
    const struct finding *first = NULL;
    struct diagnostic *diagnostic = NULL;
    uint32_t counts[RULE_COUNT] = {0};
    bool is_told[RULE_COUNT] = {0};
    for (uint32_t reg = 0; reg < flow->tracks.count; reg++)
        if (by_reg[reg])
            counts[by_reg[reg]->rule]++;
    for (uint32_t i = 0, notes = 0; i < flow->uses.count; i++) {
        const struct finding *finding = by_reg[flow->uses.items[i].reg];
        if (!finding || finding->use != &flow->uses.items[i])
            continue;
        bool is_repeat = is_told[finding->rule] && is_one_of_many(finding, counts);
        is_told[finding->rule] |= is_one_of_many(finding, counts);
        if (!is_repeat && !is_same_mistake(first, finding)) {
            first = finding;
            diagnostic = report_finding(linter, finding);
            notes = 0;
        } else if (diagnostic && first->rule == finding->rule && finding->use->operand &&
                   notes++ < MAX_ELEMENT_NOTES) {
            add_note(linter->unit, diagnostic, finding->use->operand->span,
                     "the same goes for '%s'", reg_text(linter, finding->use->reg));
        }
    }
}

/* A register is reported once, where it is first read; a read that matters goes before any other.
 */
static bool is_final(const struct finding *finding)
{
    return finding && finding->rule != RULE_UNDEFINED_READ &&
           finding->rule != RULE_UNDEFINED_FILLER;
}

/* Unrolled code that guards each load, and later each use, in ways that cannot be compared. */
static void excuse_unrolled(struct linter *linter, struct finding **by_reg)
{
    const struct flow *flow = linter->flow;
    const struct step *last = NULL;
    uint32_t readers = 0;
    for (uint32_t reg = 0; reg < flow->tracks.count; reg++)
        if (by_reg[reg] && by_reg[reg]->rule == RULE_MAYBE_UNDEFINED_REGISTER) {
            readers += by_reg[reg]->step != last;
            last = by_reg[reg]->step;
        }
    for (uint32_t reg = 0; readers >= UNROLLED && reg < flow->tracks.count; reg++)
        if (by_reg[reg] && by_reg[reg]->rule == RULE_MAYBE_UNDEFINED_REGISTER)
            by_reg[reg]->rule = RULE_UNDEFINED_FILLER;
}

void lint_unset_reads(struct linter *linter)
{
    struct flow *flow = linter->flow;
    if (!flow->reads_unset)
        return;
    const bool *may_be_unset = shared_unset_search(linter)->may_be_unset;
    struct finding **by_reg = ARENA_ARRAY(&flow->arena, struct finding *, flow->tracks.count);
    bool has_findings = false;
    const struct step *step = flow->steps.items;
    for (uint32_t i = 0; i < flow->uses.count; i++) {
        const struct use *use = &flow->uses.items[i];
        if (!may_be_unset[use->value] || use->reg == flow->carry || is_final(by_reg[use->reg]))
            continue;
        while (step[1].first_use <= i)
            step++;
        struct finding finding = {.step = step, .use = use};
        finding.rule = examine(linter, &finding);
        if (finding.rule != RULE_COUNT && rule_enabled(linter->unit, finding.rule) &&
            (!by_reg[use->reg] || is_final(&finding))) {
            by_reg[use->reg] = arena_copy(&flow->arena, &finding, sizeof finding);
            has_findings = true;
        }
    }
    if (!has_findings)
        return;
    excuse_unrolled(linter, by_reg);
    report_findings(linter, by_reg);
}
