/* Addresses against the module: their width, and names that do not have one. */
#include "check/instruction/in_module.h"
#include "check/module/module.h"
#include "check/names/names.h"
#include "isa/evaluate.h"

/* In a module without .address_size 64, the first one marks the module as 32-bit code. */
static void report_narrow_address(struct checker *checker, struct span span, const char *message,
                                  const char *help)
{
    if (!checker->types.wide_addresses)
        report_legacy(checker, span, "32-bit addressing");
    else
        add_help(checker->unit, report(checker->unit, RULE_ADDRESS_WIDTH, span, "%s", message),
                 "%s", help);
}

static bool has_shared_form(const struct signature *signature)
{
    struct mnemonic mnemonic;
    if (!mnemonic_split(signature->mnemonic, strlen(signature->mnemonic), &mnemonic, NULL) ||
        mnemonic.count == MAX_MODIFIERS)
        return false;
    mnemonic.words[mnemonic.count++] = MOD_shared;
    return mnemonic_is_legal(&mnemonic, &(struct platform){0});
}

static void check_whole_address(struct checker *checker, const struct signature *signature,
                                const struct operand *operand, enum space space)
{
    const struct symbol *base = checker->types.bindings[operand->binding].symbol;
    if (base->kind == SYMBOL_REGISTER) {
        if ((space == SPACE_NONE || space == SPACE_global) && type_bits(base->type) == 32)
            report_narrow_address(
                checker, operand->span,
                space == SPACE_global ? "a .global address has 64 bits, but this register has 32"
                                      : "a generic address has 64 bits, but this register has 32",
                space == SPACE_global || !has_shared_form(signature)
                    ? "keep the pointer in a .b64 register"
                    : "if it is an offset in shared memory, add .shared to the instruction");
    } else if (type_class(base->type) == CLASS_OPAQUE) {
        struct diagnostic *diagnostic =
            report(checker->unit, RULE_BAD_ADDRESS, operand->span,
                   "'%s' is a %s, which cannot be loaded or stored", spell(checker, operand->name),
                   type_name(base->type));
        add_help(checker->unit, diagnostic, "mov.u64 gives its handle, and txq and suq its fields");
    }
}

static void check_function_address(struct checker *checker, const struct operand *operand,
                                   const struct symbol *symbol)
{
    note_function_use(checker, entry_of(symbol));
    if (operand->kind == OPERAND_OFFSET)
        report(checker->unit, RULE_BAD_ADDRESS, operand->span,
               "nothing can be added to the address of a function");
    else if (symbol->function->is_kernel)
        require(checker, 31, 35, operand->span, "the address of a kernel");
}

static void check_moved_variable(struct checker *checker, const struct operand *operand,
                                 const struct symbol *symbol, enum type type)
{
    struct unit *unit = checker->unit;
    if (symbol->space == SPACE_param && symbol->origin == ORIGIN_BODY) {
        struct diagnostic *diagnostic = report(
            unit, RULE_PARAMETER_ACCESS, operand->span,
            "'%s' is a parameter of a call, which has no address", spell(checker, operand->name));
        note_declaration(checker, diagnostic, symbol);
        add_help(unit, diagnostic, "keep the data in a .local variable");
    } else if (type_class(symbol->type) == CLASS_OPAQUE) {
        if (type != TYPE_u64)
            report(unit, RULE_ADDRESS_WIDTH, operand->span,
                   "the handle of a %s is taken with mov.u64", type_name(symbol->type));
    } else if (symbol->space == SPACE_global && type_bits(type) == 32 &&
               operand->kind == OPERAND_NAME) {
        report_narrow_address(checker, operand->span,
                              "the address of a .global variable has 64 bits",
                              "take it with mov.u64");
    }
}

void check_addresses(struct checker *checker, const struct instruction *instruction)
{
    const struct signature *signature = instruction->signature;
    if (signature->opcode == OP_cvta && signature->types[0] == TYPE_u32) {
        report_narrow_address(checker, instruction->mnemonic_span,
                              "a generic address has 64 bits, so cvta needs .u64",
                              "convert 64-bit registers, and use cvt to change an offset's width");
        return;
    }
    for (uint32_t i = 0; i < instruction->operand_count && i < signature->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_ELEMENT && signature->opcode == OP_mov)
            operand = operand->items;
        const struct symbol *symbol = checker->types.bindings[operand->binding].symbol;
        if (!symbol)
            continue;
        if (operand->kind == OPERAND_ADDRESS) {
            if (has_trait(&signature->operands[i], TRAIT_whole))
                check_whole_address(checker, signature, operand, signature->operands[i].space);
        } else if (symbol->kind == SYMBOL_FUNCTION) {
            check_function_address(checker, operand, symbol);
        } else if (symbol->kind == SYMBOL_VARIABLE && signature->opcode == OP_mov) {
            check_moved_variable(checker, operand, symbol, signature->types[0]);
        }
    }
}
