/* Other processors share some of PTX's opcodes and some of its modifiers, so outside a __device__
 * function it takes both to convince. */
#include "inline/recognize.h"

#include "isa/signature.h"

enum sign {
    SIGN_NONE,
    SIGN_IN_DEVICE_CODE, /* enough where the host's assembly cannot be */
    SIGN_CERTAIN,
    SIGN_OF_MODULE, /* belongs outside functions, in a module that we cannot see */
};

bool is_ptx_name_byte(char byte)
{
    char lower = (char)(byte | ' ');
    return (lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9') || byte == '_' ||
           byte == '$';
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

static size_t word_length(const char *text)
{
    size_t length = *text == '.';
    while (is_ptx_name_byte(text[length]) || (text[length] == ':' && text[length + 1] == ':'))
        length += text[length] == ':' ? 2 : 1;
    return length;
}

static enum sign judge_directive(const char *text, size_t length)
{
    if (is_listed(text, length, ".func .entry .visible .weak .extern .section .file .version"))
        return SIGN_OF_MODULE;
    return is_listed(text, length, ".reg .pragma .shared") ? SIGN_CERTAIN : SIGN_NONE;
}

/* Leaves `*text` after the opcode and its modifiers. */
static enum sign judge_mnemonic(const char **text, bool has_semicolon)
{
    const char *opcode = *text;
    size_t length = word_length(opcode);
    unsigned known = 0;
    for (*text += length; **text == '.'; *text += word_length(*text)) {
        size_t modifier = word_length(*text);
        known += modifier > 2 && modifier_find(*text, modifier) != MOD_NONE;
    }
    if (is_listed(opcode, length, "trap exit brkpt") && **text == ';')
        return SIGN_CERTAIN;
    bool is_opcode = opcode_find(opcode, length) != OP_NONE;
    /* Arm has vadd.s32 and vcvt.f32.s32. */
    bool may_be_arm = *opcode == 'v' && known < 3 && !is_listed(opcode, length, "vote");
    if (known && !may_be_arm && (is_opcode || has_semicolon))
        return SIGN_CERTAIN;
    return known || is_opcode ? SIGN_IN_DEVICE_CODE : SIGN_NONE;
}

bool holds_ptx(const struct asm_statement *statement)
{
    const char *text = statement->template.bytes.text;
    bool has_semicolon = strchr(text, ';'), has_brace = strpbrk(text, "{}"), has_word = false;
    enum sign best = SIGN_NONE;
    for (const char *at = text; *at;) {
        enum sign sign = SIGN_NONE;
        size_t trivia = ptx_trivia_length(at), length = word_length(at);
        if (trivia || !length) {
            at += trivia ? trivia : 1;
            continue;
        }
        if (*at == '.') {
            sign = judge_directive(at, length);
            at += length;
        } else {
            sign = judge_mnemonic(&at, has_semicolon);
        }
        has_word |= *at != ':';
        best = sign > best ? sign : best;
    }
    if (!has_word)
        return has_brace || (strchr(text, ':') && statement->surroundings.is_device_only);
    return best == SIGN_CERTAIN ||
           (best == SIGN_IN_DEVICE_CODE && statement->surroundings.is_device_only);
}
