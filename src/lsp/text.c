#include "lsp/text.h"

#include "api/printable.h"

void text_replace(struct text *text, struct span span, const char *bytes, size_t length)
{
    struct buffer *buffer = &text->bytes;
    size_t tail = buffer->length - span.end;
    buffer_reserve(buffer, length);
    memmove(buffer->text + span.begin + length, buffer->text + span.end, tail);
    memcpy(buffer->text + span.begin, bytes, length);
    buffer->length = span.begin + length + tail;
    buffer_string(buffer);

    /* A line that started just here may now start after an LF that has joined its CR. */
    uint32_t *count = &text->line_starts.count;
    while (*count && text->line_starts.items[*count - 1] >= span.begin)
        --*count;
    if (!*count)
        *VECTOR_PUSH(buffer->job, text->line_starts) = 0;
    text->known_offset = 0;
    text->known_place = (struct place){0, 0};
}

void text_free(struct text *text)
{
    job_free(text->bytes.job, text->bytes.text);
    job_free(text->bytes.job, text->line_starts.items);
}

static uint32_t line_end(const struct text *text, uint32_t at)
{
    const char *bytes = text->bytes.text;
    while (at += (uint32_t)strcspn(bytes + at, "\r\n"), !bytes[at] && at < text->bytes.length)
        at++;
    return at;
}

static uint32_t last_line_start(const struct text *text)
{
    return text->line_starts.items[text->line_starts.count - 1];
}

/* After the last line it adds one that starts past the end, so that the search is not repeated. */
static void find_next_line(struct text *text)
{
    uint32_t end = line_end(text, last_line_start(text));
    *VECTOR_PUSH(text->bytes.job, text->line_starts) =
        end + (strncmp(text->bytes.text + end, "\r\n", 2) ? 1 : 2);
}

static uint32_t line_of(struct text *text, uint32_t offset)
{
    while (last_line_start(text) <= offset)
        find_next_line(text);
    uint32_t low = 0, high = text->line_starts.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (text->line_starts.items[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* The UTF-16 units of the character that this byte starts, if it starts one. */
static uint32_t units_of(char byte)
{
    return is_continuation_byte(byte) ? 0 : (unsigned char)byte >= 0xF0 ? 2 : 1;
}

uint32_t text_offset(struct text *text, struct place place)
{
    uint32_t length = (uint32_t)text->bytes.length;
    while (text->line_starts.count <= place.line && last_line_start(text) <= length)
        find_next_line(text);
    if (place.line >= text->line_starts.count || text->line_starts.items[place.line] > length)
        return length;
    uint32_t at = text->line_starts.items[place.line];
    for (uint32_t units = 0; at < length; at++) {
        char byte = text->bytes.text[at];
        units += units_of(byte);
        if (units > place.character || byte == '\r' || byte == '\n')
            break;
    }
    return at;
}

struct place text_place(struct text *text, uint32_t offset)
{
    const char *bytes = text->bytes.text;
    offset = offset < text->bytes.length ? offset : (uint32_t)text->bytes.length;
    offset -= offset && bytes[offset - 1] == '\r' && bytes[offset] == '\n';
    uint32_t line = line_of(text, offset);
    if (line != text->known_place.line) {
        text->known_place = (struct place){line, 0};
        text->known_offset = text->line_starts.items[line];
    }
    while (text->known_offset < offset)
        text->known_place.character += units_of(bytes[text->known_offset++]);
    while (text->known_offset > offset)
        text->known_place.character -= units_of(bytes[--text->known_offset]);
    return text->known_place;
}

struct span text_line_at(struct text *text, uint32_t offset)
{
    uint32_t line = line_of(text, offset);
    return (struct span){text->line_starts.items[line], line_end(text, offset)};
}

static uint32_t clamped(json_int_t number)
{
    return number < INT32_MAX ? (uint32_t)number : INT32_MAX;
}

bool read_position(struct text *text, json_t *position, uint32_t *offset)
{
    json_int_t line, character;
    if (json_unpack(position, "{sI sI}", "line", &line, "character", &character) != 0 || line < 0 ||
        character < 0)
        return false;
    *offset = text_offset(text, (struct place){clamped(line), clamped(character)});
    return true;
}

bool read_range(struct text *text, json_t *range, struct span *span)
{
    return read_position(text, json_object_get(range, "start"), &span->begin) &&
           read_position(text, json_object_get(range, "end"), &span->end) &&
           span->begin <= span->end;
}

static json_t *position_json(struct text *text, uint32_t offset)
{
    struct place place = text_place(text, offset);
    return json_pack("{sI sI}", "line", (json_int_t)place.line, "character",
                     (json_int_t)place.character);
}

json_t *range_json(struct text *text, struct span span)
{
    json_t *start = position_json(text, span.begin);
    return json_pack("{so so}", "start", start, "end", position_json(text, span.end));
}

json_t *edit_json(struct text *text, struct span span, json_t *new_text)
{
    return json_pack("{so so}", "range", range_json(text, span), "newText", new_text);
}

json_t *message_json(struct job *job, const char *message)
{
    struct buffer valid = {.job = job};
    append_valid_utf8(&valid, message, strlen(message));
    json_t *string = json_string(buffer_string(&valid));
    job_free(job, valid.text);
    return string;
}
