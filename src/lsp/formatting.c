/* fmt's result as small edits, so that the editor's cursor and marks stay where they were. */
#include "emit/format/format.h"
#include "lsp/server.h"

/* Editors are slow to apply many edits, so past this number they are joined. */
enum { MAX_SMALL_EDITS = 500 };

struct change {
    struct span old, new;
};

struct comparison {
    struct text *text;
    const char *old, *new;
    uint32_t old_length, new_length;
    json_t *edits;
};

static uint32_t skip_space(const char *text, uint32_t at, uint32_t length)
{
    while (at < length && (unsigned char)text[at] <= ' ')
        at++;
    return at;
}

/* The next white space that differs after an earlier change; empty at the end. Nothing else
 * differs, but if it did, the change would take in all the rest. */
static struct change next_change(const struct comparison *texts, struct change after)
{
    uint32_t from = after.old.end, to = after.new.end;
    while (from < texts->old_length && to < texts->new_length &&
           texts->old[from] == texts->new[to]) {
        from++;
        to++;
    }
    /* No position lies between a CR and its LF. */
    while (from > after.old.end && texts->old[from - 1] == '\r') {
        from--;
        to--;
    }
    struct change change = {{from, skip_space(texts->old, from, texts->old_length)},
                            {to, skip_space(texts->new, to, texts->new_length)}};
    if (texts->old[change.old.end] != texts->new[change.new.end]) {
        change.old.end = texts->old_length;
        change.new.end = texts->new_length;
    }
    return change;
}

static bool is_empty(struct change change)
{
    return change.old.begin == change.old.end && change.new.begin == change.new.end;
}

/* An edit never covers text outside ASCII: the server's U+FFFD may be the editor's stray byte. */
static bool can_join(const struct comparison *texts, struct change first, struct change second)
{
    if (json_array_size(texts->edits) < MAX_SMALL_EDITS)
        return false;
    for (uint32_t at = first.old.end; at < second.old.begin; at++)
        if (texts->old[at] & 0x80)
            return false;
    return true;
}

static void add_edit(const struct comparison *texts, struct change change)
{
    if (is_empty(change))
        return;
    json_t *text = json_stringn(texts->new + change.new.begin, change.new.end - change.new.begin);
    json_array_append_new(texts->edits, edit_json(texts->text, change.old, text));
}

static json_t *edits_between(struct text *text, struct buffer *formatted, uint32_t start)
{
    struct comparison texts = {text,
                               text->bytes.text,
                               buffer_string(formatted),
                               (uint32_t)text->bytes.length,
                               (uint32_t)formatted->length,
                               json_array()};
    struct change pending = {.old = {0, start}};
    for (struct change next; !is_empty(next = next_change(&texts, pending));) {
        if (can_join(&texts, pending, next)) {
            pending.old.end = next.old.end;
            pending.new.end = next.new.end;
        } else {
            add_edit(&texts, pending);
            pending = next;
        }
    }
    add_edit(&texts, pending);
    return texts.edits;
}

/* A syntax error leaves the text alone. It is no failure, since the diagnostics show it, and
 * editors format on every save. */
json_t *handle_formatting(struct request *request)
{
    struct text *text = &request->document->text;
    if (request->document->language != LANGUAGE_PTX)
        return NULL;
    struct unit *unit = unit_new(&request->job, "document.ptx", &request->server->settings.rules);
    source_copy(&unit->source, text->bytes.text, text->bytes.length);
    struct buffer formatted = {.job = &request->job};
    if (!format_source(unit, &formatted))
        return NULL;
    if (!same_tokens(unit, buffer_string(&formatted), formatted.length))
        request_fail(request, ERROR_REQUEST_FAILED,
                     "the formatted text failed ptxkit's own check; this is a bug in ptxkit");
    return edits_between(text, &formatted, text_start(&unit->source));
}
