#include "inline/constraints.h"

#include "base/suggest.h"

#include <stdlib.h>

static const struct {
    char letter;
    enum type type;
} registers[] = {
    {'h', TYPE_b16}, {'r', TYPE_b32}, {'l', TYPE_b64},  {'q', TYPE_b128},
    {'f', TYPE_f32}, {'d', TYPE_f64}, {'b', TYPE_pred},
};

static const char nvcc_letters[] = "hrlqfdnC";

enum type constraint_type(char letter)
{
    for (size_t i = 0; i < COUNT_OF(registers); i++)
        if (registers[i].letter == letter)
            return registers[i].type;
    return TYPE_NONE;
}

/* Recent LLVM has no float registers, and nvcc has none from sm_100 on. */
enum type declared_type(const struct asm_statement *statement, char letter,
                        const struct target *arch)
{
    enum type type = constraint_type(letter);
    bool is_untyped = statement->form != FORM_CXX || statement->surroundings.is_clang_only ||
                      (arch && arch->number >= 100);
    return is_untyped && (type == TYPE_f32 || type == TYPE_f64)
               ? type_of_class(CLASS_BITS, type_bits(type))
               : type;
}

char constraint_for(enum type type)
{
    if (type == TYPE_pred)
        return 0;
    if (type != TYPE_f32 && type != TYPE_f64)
        type = type_of_class(CLASS_BITS, type_bits(type));
    for (size_t i = 0; i < COUNT_OF(registers); i++)
        if (registers[i].type == type)
            return registers[i].letter;
    return 0;
}

static const char *letters_of(const struct asm_operand *operand)
{
    return operand->constraint + strspn(operand->constraint, "=+&%* ");
}

/* A constraint may offer several letters, and the compiler then picks one by the value. */
static char meaning_of(enum asm_form form, const char *letters)
{
    static const char spelt[] = "hrlqfdnicbN", meant[] = "hrlqfdnnhbl";
    const char *taken = form == FORM_CXX ? "hrlqfdnic" : spelt;
    if (form == FORM_CXX && !strcmp(letters, "C"))
        return 'C';
    if (strpbrk(letters, "mo") && !strchr(letters, '{'))
        return LETTER_MEMORY;
    if (!*letters || (!strchr(taken, *letters) && !strchr("gX", *letters)))
        return 0;
    if (letters[1 + strspn(letters + 1, " ")] || !strchr(taken, *letters))
        return LETTER_UNTYPED;
    return meant[strchr(spelt, *letters) - spelt];
}

void interpret_constraint(enum asm_form form, struct asm_operand *operand)
{
    const char *letters = letters_of(operand);
    operand->is_filled = *operand->constraint != '=';
    if (is_digit(*letters) && !operand->is_output && strlen(letters) < 9)
        operand->tied = (uint32_t)strtoul(letters, NULL, 10) + 1;
    else
        operand->letter = meaning_of(form, letters);
}

void set_asm_operands(struct unit *unit, struct asm_statement *statement,
                      const struct asm_operand *operands, uint32_t count)
{
    statement->operand_count = count;
    statement->operands =
        count ? arena_copy(&unit->arena, operands, count * sizeof *operands) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        struct asm_operand *operand = &statement->operands[i];
        statement->output_count += operand->is_output;
        if (operand->tied > count || (operand->tied && !operands[operand->tied - 1].is_output))
            operand->tied = 0;
        if (operand->tied) {
            statement->operands[operand->tied - 1].is_filled = true;
            operand->letter = operands[operand->tied - 1].letter;
        }
    }
}

void read_llvm_constraints(struct unit *unit, struct asm_statement *statement,
                           const struct mapped_text *list)
{
    const char *text = list->bytes.text;
    VECTOR(struct asm_operand) operands = {0};
    /* MLIR may turn a '+' into two operands before LLVM sees it. */
    statement->has_unknown_operands =
        has_gap(list) || (list->bytes.length && memchr(text, '+', list->bytes.length));
    for (uint32_t at = 0, end; at < list->bytes.length && !statement->has_unknown_operands;
         at = end + 1) {
        while (at + 1 < list->bytes.length && text[at] == ' ')
            at++;
        for (end = at; end < list->bytes.length && text[end] != ',';)
            end++;
        if (text[at] == '~' || text[at] == '!')
            continue;
        struct asm_operand operand = {.constraint = arena_string(&unit->arena, text + at, end - at),
                                      .is_output = text[at] == '=',
                                      .constraint_span =
                                          original_span(list, (struct span){at, end})};
        operand.expression_span = operand.constraint_span;
        interpret_constraint(statement->form, &operand);
        *VECTOR_PUSH(unit->job, operands) = operand;
    }
    set_asm_operands(unit, statement, operands.items, operands.count);
    job_free(unit->job, operands.items);
    /* LLVM takes any asm to touch memory, unless its call has an attribute that says otherwise. */
    statement->may_read_memory = statement->may_write_memory = true;
}

struct diagnostic *report_clang_only(struct unit *draft, const struct asm_statement *statement,
                                     struct span span, const char *what)
{
    return statement->surroundings.is_clang_only
               ? NULL
               : report(draft, RULE_ASM_PORTABILITY, span, "clang takes %s, but nvcc does not",
                        what);
}

static bool check_spelling(struct unit *draft, const struct asm_statement *statement,
                           const struct asm_operand *operand)
{
    const char *text = operand->constraint, *problem = NULL, *help = NULL;
    bool is_marked = *text == '=' || *text == '+', is_cxx = statement->form == FORM_CXX;
    if (!operand->letter) {
        problem = is_digit(*letters_of(operand)) ? "names no output"
                  : is_cxx                       ? "is not one that nvcc takes in device code"
                                                 : "is not one that LLVM has for PTX";
        help = "use one of h, r, l and q for integers of 16 to 128 bits, f for a float, d for a "
               "double, or n for a constant";
    } else if (operand->is_output && (operand->letter == 'n' || operand->letter == 'C')) {
        problem = "is a constant, which cannot be an output";
        help = is_cxx ? "inputs follow the second ':'" : "an input has no '='";
    } else if (operand->is_output && !is_marked) {
        problem = "is among the outputs, but has no '=' or '+'";
        help = "start it with '=' if it is only written, or '+' if it is also read; inputs follow "
               "the second ':'";
    } else if (!operand->is_output && is_marked) {
        problem = "marks an output, but is among the inputs";
        help = "outputs follow the first ':'";
    } else {
        return true;
    }
    add_help(draft,
             report(draft, RULE_ASM_CONSTRAINT, operand->constraint_span,
                    "the constraint \"%s\" %s", text, problem),
             "%s", help);
    return false;
}

static bool check_suits_nvcc(struct unit *draft, const struct asm_statement *statement,
                             const struct asm_operand *operand)
{
    const char *letters = letters_of(operand);
    if (strlen(letters) == 1 && strchr(nvcc_letters, *letters))
        return true;
    const char *what = arena_printf(&draft->arena, "the constraint \"%s\"", operand->constraint);
    add_help(draft, report_clang_only(draft, statement, operand->constraint_span, what), "%s",
             operand->tied            ? "make the two operands one, with '+' in place of '='"
             : operand->letter == 'n' ? "both take \"n\""
                                      : "both take one of h, r, l, q, f, d and n");
    return false;
}

/* clang knows one register, r0, which it also takes by its number. */
static void check_clobber(struct unit *draft, const struct asm_statement *statement,
                          const struct clobber *clobber)
{
    const char *name = clobber->name;
    if (!strcmp(name, "memory"))
        return;
    if (is_listed(name, strlen(name), "cc r0 %r0 0 %0")) {
        const char *what = arena_printf(&draft->arena, "the clobber \"%s\"", name);
        add_help(draft, report_clang_only(draft, statement, clobber->span, what), "remove it%s",
                 *name == 'c' ? ", and keep a carry chain within one statement" : "");
        return;
    }
    struct suggestion nearest = suggestion_for(name, strlen(name));
    add_help(draft,
             report(draft, RULE_ASM_CONSTRAINT, clobber->span, "unknown clobber \"%s\"", name),
             suggestion_offer(&nearest, "memory")
                 ? "did you mean \"memory\"?"
                 : "device code has only \"memory\"; a .reg of the statement's own needs none");
}

void check_constraints(struct unit *draft, const struct asm_statement *statement)
{
    const struct surroundings *around = &statement->surroundings;
    for (uint32_t i = 0; i < statement->operand_count && statement->form != FORM_RUST; i++) {
        const struct asm_operand *operand = &statement->operands[i];
        if (!check_spelling(draft, statement, operand) || statement->form != FORM_CXX)
            continue;
        if (check_suits_nvcc(draft, statement, operand) && !around->is_clang_only &&
            (operand->evidence.type.bits != 64 || !around->may_be_32_bit))
            check_cxx_operand(draft, operand);
    }
    for (uint32_t i = 0; i < statement->clobber_count; i++)
        check_clobber(draft, statement, &statement->clobbers[i]);
}
