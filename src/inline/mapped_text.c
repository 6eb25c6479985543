#include "inline/mapped_text.h"

void mapped_append(struct mapped_text *text, const char *bytes, size_t length, struct place place)
{
    buffer_append(&text->bytes, bytes, length);
    while (length--)
        *VECTOR_PUSH(text->bytes.job, text->places) = place;
}

void mapped_puts(struct mapped_text *text, const char *bytes, struct place place)
{
    mapped_append(text, bytes, strlen(bytes), place);
}

void mapped_join(struct mapped_text *text, const struct mapped_text *more)
{
    for (uint32_t i = 0; i < more->places.count; i++)
        mapped_append(text, more->bytes.text + i, 1, more->places.items[i]);
}

void mapped_free(struct mapped_text *text)
{
    struct job *job = text->bytes.job;
    job_free(job, text->bytes.text);
    job_free(job, text->places.items);
    *text = (struct mapped_text){.bytes.job = job};
}

const struct place *place_at(const struct mapped_text *text, uint32_t offset)
{
    return &text->places.items[offset < text->places.count ? offset : text->places.count - 1];
}

struct span original_span(const struct mapped_text *text, struct span span)
{
    const struct place *first = place_at(text, span.begin);
    if (span.end <= span.begin) {
        /* A gap belongs to what it follows: the next byte may be in a string on another line. */
        const struct place *before = place_at(text, span.begin ? span.begin - 1 : 0);
        uint32_t at = before->kind < PLACE_FRAME ? before->span.end : first->span.begin;
        return (struct span){at, at};
    }
    /* A word that a macro's argument completes is most likely wrong in that argument. */
    for (uint32_t at = span.begin + 1; first->kind != PLACE_ARGUMENT && at < span.end; at++)
        if (place_at(text, at)->kind == PLACE_ARGUMENT)
            first = place_at(text, at);
    const struct place *last = place_at(text, span.end - 1);
    return last->span.end > first->span.begin && last->kind < PLACE_FRAME
               ? (struct span){first->span.begin, last->span.end}
               : first->span;
}

bool is_editable(const struct mapped_text *text, struct span span)
{
    uint32_t first = span.begin - (span.begin == span.end);
    if (first >= span.end || span.end > text->places.count)
        return false;
    for (uint32_t at = first; at < span.end; at++) {
        const struct place *place = place_at(text, at);
        if (place->kind != PLACE_WRITTEN || (at > first && place[-1].span.end < place->span.begin))
            return false;
    }
    return true;
}
