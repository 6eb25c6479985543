/* Vocabularies, sets and lists of modifiers. */
#include "isa/compiler/compiler.h"

uint16_t row_index(const struct compiler *compiler, uint32_t index)
{
    if (index >= UINT16_MAX)
        fail(peek(&compiler->tokens), "the table has outgrown its 16-bit indexes");
    return (uint16_t)index;
}

uint16_t word_number(const struct vocabulary *vocabulary, const char *word)
{
    for (uint32_t i = 0; i < vocabulary->words.count; i++)
        if (!strcmp(vocabulary->words.items[i], word))
            return (uint16_t)(i + 1);
    return 0;
}

uint16_t word_add(struct compiler *compiler, struct vocabulary *vocabulary, const char *word)
{
    uint16_t number = word_number(vocabulary, word);
    if (number)
        return number;
    *VECTOR_PUSH(compiler->job, vocabulary->words) = word;
    return row_index(compiler, vocabulary->words.count);
}

const struct set *next_set(const struct compiler *compiler)
{
    for (uint32_t i = compiler->sets.count; i-- > 0;)
        if (next_is(&compiler->tokens, compiler->sets.items[i].name))
            return &compiler->sets.items[i];
    return NULL;
}

bool at_words(const struct compiler *compiler)
{
    const struct tokens *tokens = &compiler->tokens;
    return peek(tokens)->kind == TOKEN_MODIFIER || next_is(tokens, "(") || next_set(compiler);
}

static void append_once(struct compiler *compiler, struct word_list *list, uint16_t word)
{
    for (uint32_t i = 0; i < list->words.count; i++)
        if (list->words.items[i] == word)
            return;
    *VECTOR_PUSH(compiler->job, list->words) = word;
}

void read_word_item(struct compiler *compiler, struct word_list *list)
{
    struct tokens *tokens = &compiler->tokens;
    const struct set *set = next_set(compiler);
    if (set) {
        take(tokens);
        for (uint32_t i = 0; i < set->list.words.count; i++)
            append_once(compiler, list, set->list.words.items[i]);
    } else if (accept(tokens, "(")) {
        while (!accept(tokens, ")"))
            read_word_item(compiler, list);
    } else {
        const char *word = take_kind(tokens, TOKEN_MODIFIER, "a modifier or a set")->text;
        append_once(compiler, list, word_add(compiler, &compiler->modifiers, word));
    }
}

struct word_list read_words(struct compiler *compiler)
{
    struct word_list list = {0};
    do
        read_word_item(compiler, &list);
    while (at_words(compiler));
    return list;
}

struct rows add_list(struct compiler *compiler, const struct word_list *list)
{
    uint32_t count = list->words.count, first = 0;
    if (!count)
        fail(peek(&compiler->tokens), "the list before this is empty");
    while (first + count <= compiler->lists.count &&
           memcmp(compiler->lists.items + first, list->words.items, count * sizeof(uint16_t)) != 0)
        first++;
    if (first + count > compiler->lists.count) {
        first = compiler->lists.count;
        for (uint32_t i = 0; i < count; i++)
            *VECTOR_PUSH(compiler->job, compiler->lists) = list->words.items[i];
    }
    return (struct rows){row_index(compiler, first), (uint16_t)count};
}

uint32_t add_text(struct compiler *compiler, const char *text)
{
    uint32_t offset = (uint32_t)compiler->text.length;
    buffer_append(&compiler->text, text, strlen(text) + 1);
    return offset;
}
