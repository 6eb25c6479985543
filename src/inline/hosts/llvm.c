/* Inline asm in LLVM IR: call i32 asm sideeffect "template", "constraints"(operands) */
#include "inline/constraints.h"
#include "inline/hosts/hosts.h"
#include "inline/literal.h"

/* A string has no escape for its quote, and in practice no line end. */
struct lexemes scan_llvm(struct unit *unit)
{
    struct lexemes lexemes = {.unit = unit};
    const char *text = unit->source.text;
    uint32_t at = 0;
    add_margin(&lexemes, 0);
    while (text[at]) {
        if (text[at] == ';') {
            at += (uint32_t)strcspn(text + at, "\r\n");
        } else if (text[at] == '"') {
            uint32_t end = at + 1 + (uint32_t)strcspn(text + at + 1, "\"\n");
            bool is_closed = text[end] == '"';
            add_lexeme(&lexemes, is_closed ? LEXEME_STRING : LEXEME_OTHER,
                       (struct span){at, end + is_closed});
            at = end + is_closed;
        } else {
            at = (unsigned char)text[at] <= ' ' ? at + 1 : add_plain_lexeme(&lexemes, at);
        }
    }
    add_margin(&lexemes, at);
    return lexemes;
}

static void read_asm(struct host_file *file, const struct lexeme *keyword,
                     struct surroundings surroundings)
{
    struct unit *unit = file->unit;
    struct asm_statement start = {
        .form = FORM_LLVM, .keyword = keyword->span, .surroundings = surroundings};
    const struct lexeme *at = keyword + 1;
    for (; is_word(at, "sideeffect alignstack inteldialect unwind"); at++)
        start.is_volatile |= is_word(at, "sideeffect");
    if (!is_string(at))
        return;
    struct asm_statement *statement = new_asm_statement(file, &start);
    statement->literal = statement->closer = at->span;
    append_host_literal(&statement->template, &unit->source, LANGUAGE_LLVM, at);
    bool has_constraints = at[1].mark == ',' && is_string(at + 2);
    if (has_constraints) {
        struct mapped_text constraints = {.bytes.job = unit->job};
        append_host_literal(&constraints, &unit->source, LANGUAGE_LLVM, at + 2);
        read_llvm_constraints(unit, statement, &constraints);
        mapped_free(&constraints);
        statement->closer = at[2].span;
    }
    add_asm_statement(file, statement,
                      is_word(keyword - 1, "module")                      ? SKIP_MODULE_LEVEL
                      : has_constraints && !has_gap(&statement->template) ? SKIP_NONE
                                                                          : SKIP_SYNTAX);
}

void read_llvm_asm(struct host_file *file, const struct lexemes *lexemes)
{
    struct lexeme_range all = all_lexemes(lexemes);
    /* __nvvm_reflect is how a library tells one GPU from another. */
    struct surroundings surroundings = {.is_conditional =
                                            strstr(file->unit->source.text, "nvvm_reflect")};
    for (const struct lexeme *at = all.begin; at < all.end; at++) {
        if (!is_word(at, "triple") || at[1].mark != '=' || !is_string(at + 2) || at[2].length < 3)
            continue;
        if (!lexeme_holds(at + 2, "nvptx"))
            return;
        surroundings.is_device_only = true;
        surroundings.may_be_32_bit = !lexeme_holds(at + 2, "nvptx64");
    }
    for (const struct lexeme *at = all.begin; at < all.end; at++) {
        if (at[-1].mark == '@' && at->kind == LEXEME_WORD)
            allow_name(file, at->text, at->length);
        else if (is_word(at, "asm"))
            read_asm(file, at, surroundings);
    }
}
