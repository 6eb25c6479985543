/* Rust's asm!("line", "line", name = out(reg32) x, const 4, options(pure, nomem)) */
#include "inline/constraints.h"
#include "inline/hosts/hosts.h"
#include "inline/literal.h"

enum { MAX_CONCAT_DEPTH = 8 };

struct reader {
    struct unit *unit;
    const struct lexemes *lexemes;
    struct asm_statement *statement;
    VECTOR(struct asm_operand) operands;
};

static bool is_macro_call(const struct lexemes *lexemes, struct lexeme_range item,
                          const char *names)
{
    return is_word(item.begin, names) && item.begin[1].mark == '!' &&
           closer_of(lexemes, item.begin + 2) == item.end - 1;
}

static void read_text(struct reader *reader, struct lexeme_range item, unsigned depth)
{
    struct mapped_text *template = &reader->statement->template;
    const char *number = depth ? decimal_of_literal(reader->unit, item.begin) : NULL;
    if (is_macro_call(reader->lexemes, item, "concat") && depth < MAX_CONCAT_DEPTH) {
        for (struct lexeme_range list = {item.begin + 3, item.end - 1}; list.begin < list.end;)
            read_text(reader, take_item(reader->lexemes, &list), depth + 1);
    } else if (item.begin + 1 == item.end && is_string(item.begin)) {
        append_host_literal(template, &reader->unit->source, LANGUAGE_RUST, item.begin);
    } else {
        mapped_puts(template, number && item.begin + 1 == item.end ? number : GAP,
                    (struct place){item.begin->span, PLACE_PASTED, 0});
    }
}

/* A class that is a macro's parameter could be any, and another processor's has no letter. */
static char letter_of(const struct lexeme *class)
{
    if (class->mark == '$')
        return LETTER_UNTYPED;
    if (!is_word(class, "reg16 reg32 reg64"))
        return 0;
    return (char)(is_word(class, "reg16") ? 'h' : is_word(class, "reg32") ? 'r' : 'l');
}

static void read_operand(struct reader *reader, struct lexeme_range item, const struct lexeme *kind)
{
    struct unit *unit = reader->unit;
    const struct lexeme *class_end = closer_of(reader->lexemes, kind + 1);
    struct asm_operand operand = {.letter = LETTER_UNTYPED,
                                  .constraint_span = kind->span,
                                  .expression_span = range_span(item)};
    if (kind > item.begin)
        operand.label = arena_string(&unit->arena, item.begin->text, item.begin->length);
    if (is_word(kind, "const")) {
        operand.letter = 'n';
        operand.pasted = kind + 2 == item.end ? decimal_of_literal(unit, kind + 1) : NULL;
    } else if (class_end && !is_word(kind, "sym label")) {
        operand.letter = letter_of(kind + 2);
        operand.constraint_span.end = class_end - kind < 5 ? class_end->span.end : kind->span.end;
        operand.is_output = !is_word(kind, "in");
        operand.is_filled = *kind->text == 'i';
        operand.is_discarded = is_word(item.end - 1, "_");
    }
    operand.constraint = arena_string(&unit->arena, kind->text,
                                      operand.constraint_span.end - operand.constraint_span.begin);
    *VECTOR_PUSH(unit->job, reader->operands) = operand;
}

static void read_options(struct reader *reader, struct lexeme_range item)
{
    struct asm_statement *statement = reader->statement;
    for (const struct lexeme *at = item.begin + 2; at < item.end;
         at = step_over(reader->lexemes, at)) {
        statement->is_volatile &= !is_word(at, "pure");
        statement->may_read_memory &= !is_word(at, "nomem");
        statement->may_write_memory &= !is_word(at, "nomem readonly");
        statement->is_raw |= is_word(at, "raw");
    }
}

static void read_item(struct reader *reader, struct lexeme_range item)
{
    struct asm_statement *statement = reader->statement;
    const struct lexeme *kind = item.begin + (item.begin[1].mark == '=' ? 2 : 0);
    if (kind < item.end && is_word(kind, "in out lateout inout inlateout const sym label")) {
        read_operand(reader, item, kind);
    } else if (is_word(item.begin, "options")) {
        read_options(reader, item);
    } else if (is_word(item.begin, "clobber_abi")) {
        return;
    } else if (reader->operands.count) {
        statement->has_unknown_operands = true;
    } else {
        if (statement->literal.end) /* each string is a line */
            mapped_puts(&statement->template, "\n",
                        (struct place){
                            {statement->literal.end - 1, statement->literal.end}, PLACE_PASTED, 0});
        statement->literal = range_span(item);
        read_text(reader, item, 0);
    }
}

static void read_asm(struct host_file *file, const struct lexemes *lexemes,
                     const struct lexeme *keyword, bool is_conditional)
{
    const struct lexeme *closer = closer_of(lexemes, keyword + 2);
    struct asm_statement start = {.form = FORM_RUST,
                                  .keyword = keyword->span,
                                  .closer = closer ? closer->span : keyword->span,
                                  .surroundings.is_conditional = is_conditional,
                                  .is_volatile = true,
                                  .may_read_memory = true,
                                  .may_write_memory = true};
    struct reader reader = {file->unit, lexemes, new_asm_statement(file, &start), {0}};
    for (struct lexeme_range list = {keyword + 3, closer ? closer : keyword + 4};
         list.begin < list.end;) {
        struct lexeme_range item = take_item(lexemes, &list);
        if (item.begin < item.end)
            read_item(&reader, item);
    }
    if (!reader.statement->has_unknown_operands)
        set_asm_operands(file->unit, reader.statement, reader.operands.items,
                         reader.operands.count);
    job_free(file->unit->job, reader.operands.items);
    add_asm_statement(file, reader.statement,
                      !closer                                ? SKIP_SYNTAX
                      : !is_word(keyword, "asm")             ? SKIP_MODULE_LEVEL
                      : has_gap(&reader.statement->template) ? SKIP_COMPUTED
                                                             : SKIP_NONE);
}

void read_rust(struct host_file *file, const struct lexemes *lexemes)
{
    bool tells_gpus_apart = strstr(file->unit->source.text, "target_feature");
    struct lexeme_range all = all_lexemes(lexemes);
    for (const struct lexeme *at = all.begin; at < all.end; at++) {
        if (is_word(at, "asm global_asm") && at[1].mark == '!' && is_mark(at + 2, "([{"))
            read_asm(file, lexemes, at, tells_gpus_apart);
        else if (at->kind == LEXEME_WORD &&
                 (is_word(at - 1, "static fn") || is_word(at - 2, "static")))
            allow_name(file, at->text, at->length);
    }
}
