/* Opcodes and modifiers from the instruction table. It needs no check, so it never waits for one.
 */
#include "isa/describe.h"
#include "lsp/server.h"

enum { COMPLETION_KEYWORD = 14 };

enum expectation { EXPECT_STATEMENT, EXPECT_GUARD, EXPECT_OPERAND };

/* Where the last name that could be an opcode starts, up to the offset; or NO_INDEX. */
static uint32_t last_opcode(const struct source *line, uint32_t offset)
{
    uint32_t found = NO_INDEX;
    enum expectation expected = EXPECT_STATEMENT;
    struct token_stream stream;
    token_stream_open(&stream, line);
    for (struct token token;
         (token = token_stream_next(&stream)).kind != TOKEN_END && token.span.begin <= offset;) {
        char first = line->text[token.span.begin];
        if (token.kind == TOKEN_NAME && expected == EXPECT_STATEMENT)
            found = token.span.begin;
        if (token.kind == TOKEN_COMMENT || first == '!')
            continue;
        if (first == '@')
            expected = EXPECT_GUARD;
        else if (expected == EXPECT_GUARD || strchr(";{}:", first))
            expected = EXPECT_STATEMENT;
        else
            expected = EXPECT_OPERAND;
    }
    token_stream_close(&stream);
    return found;
}

bool find_mnemonic(struct request *request, struct span *mnemonic)
{
    struct text *text = &request->document->text;
    struct span span = text_line_at(text, request->offset);
    struct source line = {.job = &request->job};
    source_copy(&line, text->bytes.text + span.begin, span.end - span.begin);
    uint32_t begin = last_opcode(&line, request->offset - span.begin);
    if (begin == NO_INDEX)
        return false;
    size_t length = strspn(line.text + begin, "abcdefghijklmnopqrstuvwxyz"
                                              "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.:");
    *mnemonic = (struct span){span.begin + begin, span.begin + begin + (uint32_t)length};
    return length && span_touches(*mnemonic, request->offset);
}

/* The edit says where the word starts, because editors end a word at the "::" in "L2::128B". */
static void offer(struct request *request, json_t *items, uint32_t begin, const char *word)
{
    json_t *edit = edit_json(&request->document->text, (struct span){begin, request->offset},
                             json_string(word));
    json_array_append_new(items, json_pack("{ss si so}", "label", word, "kind", COMPLETION_KEYWORD,
                                           "textEdit", edit));
}

json_t *handle_completion(struct request *request)
{
    json_t *items = json_array();
    struct span mnemonic;
    if (!request->document->is_ptx || !find_mnemonic(request, &mnemonic))
        return items;
    const char *typed = request->document->text.bytes.text + mnemonic.begin;
    const char *dot = memrchr(typed, '.', request->offset - mnemonic.begin);
    if (!dot) {
        for (unsigned opcode = OP_NONE + 1; opcode < OP_COUNT; opcode++)
            offer(request, items, mnemonic.begin, opcode_name((enum opcode)opcode));
        return items;
    }
    uint32_t settled = (uint32_t)(dot - typed);
    bool can_follow[MOD_COUNT] = {false};
    complete_modifiers(typed, settled, can_follow);
    for (unsigned modifier = MOD_NONE + 1; modifier < MOD_COUNT; modifier++)
        if (can_follow[modifier])
            offer(request, items, mnemonic.begin + settled + 1,
                  modifier_name((enum modifier)modifier) + 1);
    return items;
}
