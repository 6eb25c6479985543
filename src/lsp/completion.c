#include "lsp/completion.h"

struct candidate {
    enum completion_kind kind;
    const char *word, *detail;
};

void offer(struct completion *completion, enum completion_kind kind, const char *word,
           const char *detail)
{
    *VECTOR_PUSH(&completion->request->job, completion->candidates) =
        (struct candidate){kind, word, detail};
}

/* The edit says where the word starts, because editors end a word at the "::" in "L2::128B". */
static json_t *items_of(const struct completion *completion)
{
    const struct excerpt *excerpt = &completion->request->cursor.excerpt;
    uint32_t offset = completion->request->offset, typed = excerpt->offset - completion->begin;
    struct text *text = &completion->request->document->text;
    json_t *items = json_array();
    /* In a string, the word may have been spelt with an escape or split in two. */
    if (typed > offset || memcmp(text->bytes.text + offset - typed,
                                 excerpt->source.text + completion->begin, typed) != 0)
        return items;
    for (uint32_t i = 0; i < completion->candidates.count; i++) {
        const struct candidate *candidate = &completion->candidates.items[i];
        json_t *edit =
            edit_json(text, (struct span){offset - typed, offset}, json_string(candidate->word));
        json_array_append_new(items, json_pack("{ss si ss* so}", "label", candidate->word, "kind",
                                               candidate->kind, "detail", candidate->detail,
                                               "textEdit", edit));
    }
    return items;
}

static json_t *complete(struct request *request)
{
    struct completion completion = {.request = request, .arena = {.job = &request->job}};
    completion.begin = request->cursor.word.begin;
    if (request->cursor.place == AT_MNEMONIC)
        complete_mnemonic(&completion);
    else
        complete_operand(&completion);
    json_t *items = items_of(&completion);
    return completion.is_incomplete ? json_pack("{sb so}", "isIncomplete", true, "items", items)
                                    : items;
}

/* Only a module's names need a check. */
json_t *handle_completion(struct request *request)
{
    const struct cursor *cursor = &request->cursor;
    if (cursor->place == AT_NOTHING)
        return json_array();
    return cursor->place == AT_MNEMONIC || cursor->excerpt.string
               ? complete(request)
               : with_analysis(request, complete);
}
