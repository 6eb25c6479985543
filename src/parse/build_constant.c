/* Literals, and constant expressions folded the way ptxas folds them. */
#include "parse/build.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

enum { WARP_SIZE = 32 };

static struct operand integer(uint64_t bits, bool is_unsigned, struct span span)
{
    return (struct operand){.kind = OPERAND_INTEGER,
                            .flags = is_unsigned ? OPERAND_UNSIGNED : 0,
                            .span = span,
                            .bits = bits};
}

static struct operand real(double value, struct span span)
{
    struct operand operand = {.kind = OPERAND_F64, .span = span};
    memcpy(&operand.bits, &value, sizeof value);
    return operand;
}

/* ptxas does not widen a 0f literal in an expression: it takes the bits for a double's. */
static double real_value(struct operand operand)
{
    double value;
    memcpy(&value, &operand.bits, sizeof value);
    return value;
}

static bool is_unsigned(struct operand operand)
{
    return operand.flags & OPERAND_UNSIGNED;
}

static unsigned digit_value(char digit)
{
    return digit <= '9' ? (unsigned)(digit - '0') : (unsigned)((digit | ' ') - 'a' + 10);
}

struct operand integer_literal(struct parser *p, struct lexeme literal)
{
    const char *at = p->text + literal.span.begin, *end = p->text + literal.span.end;
    if (*at == 'W')
        return integer(WARP_SIZE, false, literal.span);
    bool has_suffix = end[-1] == 'U';
    end -= has_suffix;
    unsigned base = 10;
    if (*at == '0' && end - at > 1) {
        base = (at[1] | ' ') == 'x' ? 16 : (at[1] | ' ') == 'b' ? 2 : 8;
        at += base == 8 ? 1 : 2;
    }
    uint64_t value = 0;
    for (; at < end; at++) {
        /* This is ptxas's test. Some longer literals slip past it, and wrap. */
        if (value > INT64_MAX) {
            fault(p, RULE_CONSTANT_OVERFLOW, literal.span, "%s does not fit in 64 bits",
                  quoted(p, literal.span));
            return integer(1, false, literal.span);
        }
        value = value * base + digit_value(*at);
    }
    return integer(value, has_suffix || value > INT64_MAX, literal.span);
}

uint32_t small_integer(struct parser *p, struct lexeme literal)
{
    uint64_t value = integer_literal(p, literal).bits;
    if (value <= UINT32_MAX)
        return (uint32_t)value;
    fault(p, RULE_CONSTANT_OVERFLOW, literal.span, "%s does not fit in the 32 bits allowed here",
          quoted(p, literal.span));
    return UINT32_C(1) << 31;
}

static struct operand decimal_literal(struct parser *p, struct span span)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        job_abort(p->unit->job, JOB_OUT_OF_MEMORY, "out of memory");
    errno = 0;
    double value = strtod_l(p->text + span.begin, NULL, plain);
    bool fits = errno != ERANGE;
    freelocale(plain);
    if (!fits)
        add_help(p->unit,
                 fault(p, RULE_CONSTANT_OVERFLOW, span, "%s is too %s for a normal .f64 number",
                       quoted(p, span), value > 1 ? "large" : "small"),
                 "write an infinity or a subnormal number as 0d and 16 hexadecimal digits");
    return real(value, span);
}

struct operand float_literal(struct parser *p, struct lexeme literal)
{
    const char *at = p->text + literal.span.begin;
    int letter = at[1] | ' ';
    if (letter != 'f' && letter != 'd')
        return decimal_literal(p, literal.span);
    struct operand operand = {.kind = letter == 'f' ? OPERAND_F32 : OPERAND_F64,
                              .flags = OPERAND_HEX_FLOAT,
                              .span = literal.span};
    for (at += 2; at < p->text + literal.span.end; at++)
        operand.bits = operand.bits << 4 | digit_value(*at);
    return operand;
}

struct operand integral(struct parser *p, struct operand value)
{
    if (value.kind == OPERAND_INTEGER)
        return value;
    fault(p, RULE_CONSTANT_TYPE, value.span, "expected an integer, but %s is floating-point",
          quoted(p, value.span));
    return integer(1, false, value.span);
}

struct operand parenthesized(struct parser *p, struct lexeme open, struct operand value,
                             struct lexeme close)
{
    p->nesting--;
    value.span = span_of(open, close);
    return value;
}

struct operand fold_cast(struct parser *p, struct lexeme open, struct lexeme type,
                         struct operand value)
{
    p->nesting--;
    if (type.code != TYPE_s64 && type.code != TYPE_u64)
        fault(p, RULE_CONSTANT_TYPE, type.span, "a constant can be cast only to .s64 or .u64");
    return integer(integral(p, value).bits, type.code == TYPE_u64,
                   (struct span){open.span.begin, value.span.end});
}

struct operand fold_unary(struct parser *p, struct lexeme sign, struct operand value)
{
    struct span span = {sign.span.begin, value.span.end};
    if (sign.code == '!')
        return integer(!integral(p, value).bits, false, span);
    if (sign.code == '~')
        return integer(~integral(p, value).bits, true, span);
    if (sign.code == '-' && value.kind == OPERAND_INTEGER) {
        value.bits = -value.bits;
    } else if (sign.code == '-') {
        value.kind = OPERAND_F64;
        value.bits ^= UINT64_C(1) << 63;
    }
    value.span = span;
    return value;
}

static bool is_comparison(int token)
{
    return token == '<' || token == '>' || token == T_LE || token == T_GE || token == T_EQ ||
           token == T_NE;
}

static bool compare(int token, bool less, bool equal, bool greater)
{
    switch (token) {
    case '<':
        return less;
    case '>':
        return greater;
    case T_LE:
        return less || equal;
    case T_GE:
        return greater || equal;
    default:
        return equal == (token == T_EQ);
    }
}

static struct operand fold_reals(double a, int token, double b, struct span span)
{
    switch (token) {
    case '+':
        return real(a + b, span);
    case '-':
        return real(a - b, span);
    case '*':
        return real(a * b, span);
    case '/':
        return real(a / b, span);
    default:
        return integer(compare(token, a < b, a == b, b < a), false, span);
    }
}

static uint64_t signed_quotient(uint64_t a, uint64_t b)
{
    return (int64_t)b == -1 ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static struct operand fold_integers(struct operand left, int token, struct operand right,
                                    struct span span)
{
    uint64_t a = left.bits, b = right.bits;
    bool either = is_unsigned(left) || is_unsigned(right);
    switch (token) {
    case '+':
        return integer(a + b, either, span);
    case '-':
        return integer(a - b, either, span);
    case '*':
        return integer(a * b, either, span);
    case '/':
        return integer(either ? a / b : signed_quotient(a, b), either, span);
    case '%':
        return integer(a % b, true, span);
    case '&':
        return integer(a & b, either, span);
    case '|':
        return integer(a | b, either, span);
    case '^':
        return integer(a ^ b, either, span);
    case T_SHL:
        return integer(a << b % 64, is_unsigned(left), span);
    case T_SHR:
        return integer(is_unsigned(left) ? a >> b % 64 : (uint64_t)((int64_t)a >> b % 64),
                       is_unsigned(left), span);
    case T_AND:
        return integer(a && b, false, span);
    case T_OR:
        return integer(a || b, false, span);
    default: {
        bool less = either ? a < b : (int64_t)a < (int64_t)b;
        return integer(compare(token, less, a == b, !less && a != b), false, span);
    }
    }
}

struct operand fold_binary(struct parser *p, struct operand left, int token, struct operand right)
{
    struct span span = {left.span.begin, right.span.end};
    if (!is_comparison(token) && token != '+' && token != '-' && token != '*' && token != '/') {
        left = integral(p, left);
        right = integral(p, right);
    }
    bool is_integer = left.kind == OPERAND_INTEGER;
    if (is_integer != (right.kind == OPERAND_INTEGER)) {
        add_help(p->unit,
                 fault(p, RULE_CONSTANT_TYPE, span,
                       "%s mixes an integer with a floating-point number", quoted(p, span)),
                 "nothing is converted in a constant expression: write 2.0 rather than 2");
        return is_integer ? right : left;
    }
    if ((token == '/' || token == '%') && (is_integer ? !right.bits : real_value(right) == 0)) {
        fault(p, RULE_DIVISION_BY_ZERO, right.span, "division by zero in a constant expression");
        return left;
    }
    return is_integer ? fold_integers(left, token, right, span)
                      : fold_reals(real_value(left), token, real_value(right), span);
}

struct operand fold_choice(struct parser *p, struct operand condition, struct operand yes,
                           struct operand no)
{
    condition = integral(p, condition);
    yes = integral(p, yes);
    no = integral(p, no);
    struct operand chosen = condition.bits ? yes : no;
    chosen.span = (struct span){condition.span.begin, no.span.end};
    return chosen;
}
