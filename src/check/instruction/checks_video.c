/* The selectors and signs on the operands of video instructions. */
#include "check/instruction/named_checks.h"

#include <string.h>

/* A selector is a dot, a letter, and a digit for each part that it picks. */
struct selector_shape {
    char letter;
    unsigned parts; /* how many there are to pick from */
    unsigned picks; /* 0 for a mask, which names any of the parts once each, highest first */
};

struct selector_rule {
    struct selector_shape shapes[2];
    const char *description;
};

static const struct selector_rule one_part = {{{'b', 4, 1}, {'h', 2, 1}},
                                              "one byte, .b0 to .b3, or one half, .h0 or .h1"};
static const struct selector_rule half_mask = {{{'h', 2, 0}},
                                               "the halves to write: .h0, .h1 or .h10"};
static const struct selector_rule two_halves = {{{'h', 4, 2}},
                                                "two of the sources' halves 0 to 3, as in .h10"};
static const struct selector_rule byte_mask = {
    {{'b', 4, 0}}, "the bytes to write, 3 to 0 and highest first, as in .b0 or .b310"};
static const struct selector_rule four_bytes = {{{'b', 8, 4}},
                                                "four of the sources' bytes 0 to 7, as in .b3210"};

static bool has_shape(const char *selector, struct selector_shape shape)
{
    if (selector[1] != shape.letter)
        return false;
    const char *digits = selector + 2;
    size_t count = strlen(digits);
    if (!count || (shape.picks && count != shape.picks))
        return false;
    for (size_t i = 0; i < count; i++) {
        if ((unsigned)(digits[i] - '0') >= shape.parts)
            return false;
        if (!shape.picks && i && digits[i] >= digits[i - 1])
            return false;
    }
    return true;
}

static bool selector_fits(struct type_checker *checker, const struct operand *operand,
                          const struct selector_rule *rule)
{
    struct unit *unit = checker->unit;
    if (operand->kind == OPERAND_OFFSET) {
        report(unit, RULE_OPERAND_KIND, operand->span, "a video instruction cannot take a sum");
        return false;
    }
    if (operand->kind != OPERAND_NAME || !operand->selector)
        return true;
    const char *selector = atom_at(&unit->names, operand->selector)->text;
    if (has_shape(selector, rule->shapes[0]) || has_shape(selector, rule->shapes[1]))
        return true;
    struct diagnostic *diagnostic = report(unit, RULE_OPERAND_KIND, operand->span,
                                           "'%s' is not a selector of this operand", selector);
    add_help(unit, diagnostic, "its selector names %s", rule->description);
    return false;
}

static bool selectors_fit(struct type_checker *checker, const struct instruction *instruction,
                          const struct selector_rule *result, const struct selector_rule *source)
{
    const struct operand *operands = instruction->operands;
    return selector_fits(checker, &operands[0], result) &&
           selector_fits(checker, &operands[1], source) &&
           selector_fits(checker, &operands[2], source);
}

bool check_scalar_video(struct type_checker *checker, struct instruction *instruction)
{
    return selectors_fit(checker, instruction, &one_part, &one_part);
}

bool check_two_lane_video(struct type_checker *checker, struct instruction *instruction)
{
    return selectors_fit(checker, instruction, &half_mask, &two_halves);
}

bool check_four_lane_video(struct type_checker *checker, struct instruction *instruction)
{
    return selectors_fit(checker, instruction, &byte_mask, &four_bytes);
}

static bool is_negated(const struct operand *operand)
{
    return operand->kind == OPERAND_NAME && (operand->flags & OPERAND_NEGATED);
}

bool check_video_negation(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *operands = instruction->operands;
    if (is_negated(&operands[1]) == is_negated(&operands[2]) || !is_negated(&operands[3]))
        return true;
    report(checker->unit, RULE_OPERAND_KIND, operands[3].span,
           "vmad can negate the product or the addend, but not both");
    return false;
}
