#include "isa/notation.h"

void write_alternatives(const uint16_t *modifiers, size_t count, struct buffer *out)
{
    for (size_t i = 0; i < count; i++) {
        if (i)
            buffer_puts(out, i + 1 < count ? ", " : " or ");
        buffer_puts(out, modifier_name((enum modifier)modifiers[i]));
    }
}

static void write_list(struct rows list, const char *brackets, struct buffer *out)
{
    bool bare = list.count == 1 && brackets[0] == '(';
    if (!bare)
        buffer_putc(out, brackets[0]);
    for (unsigned i = 0; i < list.count; i++)
        buffer_printf(out, "%s%s", i ? " " : "",
                      modifier_name((enum modifier)table_lists[list.first + i]));
    if (!bare)
        buffer_putc(out, brackets[1]);
}

static const struct notation {
    char text[9];
    int rank; /* how tightly it binds; 0 for a function */
} notations[] = {
    [EXPR_CHOICE] = {"?", 1},    [EXPR_OR] = {"or", 2},      [EXPR_AND] = {"and", 3},
    [EXPR_NOT] = {"no", 4},      [EXPR_EQUAL] = {"is", 5},   [EXPR_UNEQUAL] = {"is not", 5},
    [EXPR_LESS] = {"<", 5},      [EXPR_AT_MOST] = {"<=", 5}, [EXPR_GREATER] = {">", 5},
    [EXPR_AT_LEAST] = {">=", 5}, [EXPR_ADD] = {"+", 6},      [EXPR_SUBTRACT] = {"-", 6},
    [EXPR_MULTIPLY] = {"*", 7},  [EXPR_DIVIDE] = {"/", 7},   [EXPR_REMAINDER] = {"%", 7},
    [EXPR_BITS] = {"bits", 0},   [EXPR_WIDE] = {"wide", 0},  [EXPR_UNTYPED] = {"untyped", 0},
    [EXPR_M] = {"m", 0},         [EXPR_N] = {"n", 0},        [EXPR_K] = {"k", 0},
    [EXPR_MIN] = {"min", 0},     [EXPR_MAX] = {"max", 0},
};

enum { LOOSEST = 1, TIGHTEST = 8 };

static void write_leaf(const struct expression *node, int rank, struct buffer *out)
{
    struct rows list = {node->operands[0], node->operands[1]};
    switch (node->operation) {
    case EXPR_WORD:
        buffer_puts(out, modifier_name((enum modifier)node->value));
        break;
    case EXPR_LIST:
        if (rank <= notations[EXPR_OR].rank)
            write_alternatives(table_lists + list.first, list.count, out);
        else
            write_list(list, "()", out);
        break;
    case EXPR_SLOT:
        buffer_puts(out, table_text + table_slot_names[node->value]);
        break;
    case EXPR_OPCODE:
        buffer_puts(out, opcode_name((enum opcode)node->value));
        break;
    case EXPR_CUDA:
        buffer_puts(out, "CUDA");
        break;
    case EXPR_PTX:
        buffer_puts(out, ".version");
        break;
    case EXPR_SM:
        buffer_puts(out, "sm");
        break;
    case EXPR_ON:
        buffer_puts(out, "(on ");
        gate_describe((struct gate){.excluded = ~(uint64_t)node->value}, out);
        buffer_putc(out, ')');
        break;
    default:
        buffer_printf(out, "%lld", (long long)node->value);
    }
}

static void write_ranked(uint16_t expression, int rank, struct buffer *out);

static void write_operation(const struct expression *node, struct buffer *out)
{
    const struct notation *notation = &notations[node->operation];
    const uint16_t *operands = node->operands;
    const struct expression *left = &table_expressions[operands[0]];
    const struct expression *right = &table_expressions[operands[1]];
    if (!notation->rank) {
        buffer_printf(out, "%s(", notation->text);
        for (unsigned i = 0; i < 2 && operands[i]; i++) {
            buffer_puts(out, i ? ", " : "");
            write_ranked(operands[i], LOOSEST, out);
        }
        buffer_putc(out, ')');
    } else if (node->operation == EXPR_NOT) {
        buffer_puts(out, left->operation <= EXPR_SLOT ? "no " : "not ");
        write_ranked(operands[0], TIGHTEST, out);
    } else {
        write_ranked(operands[0], notation->rank + (node->operation == EXPR_CHOICE), out);
        buffer_printf(out, " %s ", notation->text);
        if ((left->operation == EXPR_PTX || left->operation == EXPR_CUDA) &&
            right->operation == EXPR_NUMBER)
            buffer_printf(out, "%d.%d", (int)right->value / 10, (int)right->value % 10);
        else
            write_ranked(operands[1], notation->rank + 1, out);
        if (operands[2]) {
            buffer_puts(out, " : ");
            write_ranked(operands[2], LOOSEST, out);
        }
    }
}

static void write_ranked(uint16_t expression, int rank, struct buffer *out)
{
    const struct expression *node = &table_expressions[expression];
    if (node->operation < EXPR_CHOICE) {
        write_leaf(node, rank, out);
        return;
    }
    int own = notations[node->operation].rank;
    bool parenthesized = own && own < rank;
    buffer_puts(out, parenthesized ? "(" : "");
    write_operation(node, out);
    buffer_puts(out, parenthesized ? ")" : "");
}

void write_expression(uint16_t expression, struct buffer *out)
{
    write_ranked(expression, LOOSEST, out);
}

void write_pattern(const struct form *form, struct buffer *out)
{
    buffer_puts(out, opcode_name((enum opcode)form->opcode));
    for (unsigned i = 0; i < form->slots.count; i++) {
        const struct slot *slot = form_slot(form, i);
        if (!slot->glued)
            buffer_putc(out, ' ');
        write_list(slot->words, slot->optional ? "{}" : "()", out);
    }
}
