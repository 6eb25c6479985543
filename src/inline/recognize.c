/* Other processors share some of PTX's opcodes and some of its modifiers, so outside device code it
 * takes both to convince. */
#include "inline/recognize.h"

#include "base/text.h"
#include "isa/signature.h"

enum sign {
    SIGN_NONE,
    SIGN_IN_DEVICE_CODE, /* enough where the host's assembly cannot be */
    SIGN_LIKELY,         /* enough unless something speaks for another processor */
    SIGN_CERTAIN,
    SIGN_OF_MODULE,
};

bool is_ptx_name_byte(char byte)
{
    return is_letter(byte) || is_digit(byte) || byte == '_' || byte == '$';
}

size_t ptx_trivia_length(const char *text)
{
    if (text[0] == '"')
        return 1 + strcspn(text + 1, "\"\n") + (text[1 + strcspn(text + 1, "\"\n")] == '"');
    if (text[0] != '/')
        return 0;
    if (text[1] == '/')
        return strcspn(text, "\n");
    if (text[1] != '*')
        return 0;
    const char *close = strstr(text + 2, "*/");
    return close ? (size_t)(close + 2 - text) : strlen(text);
}

bool starts_with_version(const char *text)
{
    for (size_t length; (length = strspn(text, " \t\r\n")) ||
                        (*text == '/' && (length = ptx_trivia_length(text)));)
        text += length;
    return starts_with(text, ".version");
}

static size_t word_length(const char *text)
{
    size_t length = *text == '.';
    while (is_ptx_name_byte(text[length]) || text[length] == *GAP ||
           (text[length] == ':' && text[length + 1] == ':'))
        length += text[length] == ':' ? 2 : 1;
    return length;
}

/* The host's assembler has .global, .weak and .extern too, but a name follows them there. */
static enum sign judge_directive(const char *text, size_t length, bool starts_template)
{
    bool declares = starts_template && text[length + strspn(text + length, " \t")] == '.';
    if (is_listed(text, length, ".func .entry .visible") ||
        (declares && is_listed(text, length, ".global .const .extern .weak")))
        return SIGN_OF_MODULE;
    if (is_listed(text, length, ".reg .pragma .shared"))
        return SIGN_CERTAIN;
    return is_listed(text, length, ".local .param") ? SIGN_IN_DEVICE_CODE : SIGN_NONE;
}

/* Such as .s32, .b128 and .bf16x2. */
static bool is_type(const char *modifier)
{
    size_t letters = modifier[1] == 'b' && modifier[2] == 'f' ? 2 : 1;
    return strchr("bsuf", modifier[1]) && is_digit(modifier[1 + letters]);
}

/* Leaves `*text` after the opcode and its modifiers. */
static enum sign judge_mnemonic(const char **text, bool has_semicolon)
{
    enum { LONG_OPCODE = 6 }; /* membar and mbarrier are PTX's alone */
    const char *opcode = *text;
    size_t length = word_length(opcode);
    unsigned known = 0, types = 0;
    for (*text += length; **text == '.'; *text += word_length(*text)) {
        size_t modifier = word_length(*text);
        bool is_known = modifier > 2 && modifier_find(*text, modifier) != MOD_NONE;
        known += is_known;
        types += is_known && is_type(*text);
    }
    if (is_listed(opcode, length, "trap exit brkpt") && **text == ';')
        return SIGN_LIKELY;
    bool is_opcode = opcode_find(opcode, length) != OP_NONE;
    /* Arm has vadd.s32 and vcvt.f32.s32. */
    if (*opcode == 'v' && known < 3 && !is_listed(opcode, length, "vote"))
        return is_opcode || known ? SIGN_IN_DEVICE_CODE : SIGN_NONE;
    if (is_opcode && (types || known > 1))
        return SIGN_CERTAIN;
    /* RISC-V has prefetch.r and fence.tso. */
    bool has_long_modifier = opcode[length] == '.' && word_length(opcode + length) > 3 &&
                             !starts_with(opcode, "fence.tso");
    if (is_opcode ? known || (has_long_modifier && (has_semicolon || length >= LONG_OPCODE))
                  : has_semicolon && (types || known > 1))
        return SIGN_LIKELY;
    return known || is_opcode ? SIGN_IN_DEVICE_CODE : SIGN_NONE;
}

/* Arm's #1, a label that is a number, Intel's (M1, 16), AMD's s_nop, and the assembler's own. */
static bool is_foreign_word(const char *text, const char *word, size_t length)
{
    char before = (char)(word > text ? word[-1] : '\n');
    if (is_digit(*word))
        return before == '#' || (word[length] == ':' && length == 1 && strchr("\n\t ;", before));
    if (before == '(')
        return is_listed(word, length, "M1 M1_NM");
    return is_listed(word, length, ".section .pushsection .globl .text .decl") ||
           (word[1] == '_' && strchr("sv", *word) && strchr("\n\t", before) && word[length] != ':');
}

/* Rust's register classes name the processor. Thumb has the letters h and l too. */
static enum sign judge_operands(const struct asm_statement *statement, bool *is_foreign)
{
    enum sign sign = SIGN_NONE;
    for (uint32_t i = 0; i < statement->operand_count; i++) {
        char letter = statement->operands[i].letter;
        *is_foreign |= !letter || letter == LETTER_MEMORY;
        if (statement->form == FORM_RUST && letter && strchr("hrl", letter))
            sign = SIGN_CERTAIN;
        else if (letter && strchr("hlC", letter) && !sign)
            sign = SIGN_IN_DEVICE_CODE;
    }
    return sign;
}

enum assembly recognize_assembly(const struct asm_statement *statement)
{
    const char *text = statement->template.bytes.text;
    bool has_semicolon = strchr(text, ';'), has_word = false, is_foreign = false;
    enum sign of_operands = judge_operands(statement, &is_foreign), best = SIGN_NONE;
    for (const char *at = text; *at;) {
        size_t trivia = ptx_trivia_length(at), length = word_length(at);
        if (trivia || !length) {
            at += trivia ? trivia : 1;
            continue;
        }
        is_foreign |= is_foreign_word(text, at, length);
        enum sign sign = *at == '.' ? judge_directive(at, length, !has_word) : SIGN_NONE;
        if (*at == '.')
            at += length;
        else
            sign = judge_mnemonic(&at, has_semicolon);
        has_word |= *at != ':';
        best = sign > best ? sign : best;
    }
    if (best == SIGN_OF_MODULE)
        return ASSEMBLY_MODULE_LEVEL;
    if (best == SIGN_CERTAIN || (of_operands == SIGN_CERTAIN && has_word))
        return ASSEMBLY_PTX;
    if (is_foreign)
        return ASSEMBLY_FOREIGN;
    bool is_device = statement->surroundings.is_device_only;
    if (!has_word)
        return strpbrk(text, "{}") || (strchr(text, ':') && is_device) ? ASSEMBLY_PTX
                                                                       : ASSEMBLY_UNSURE;
    if (has_gap(&statement->template) && (is_device || of_operands))
        return ASSEMBLY_PTX;
    return best == SIGN_LIKELY || (best && is_device) ? ASSEMBLY_PTX : ASSEMBLY_UNSURE;
}
