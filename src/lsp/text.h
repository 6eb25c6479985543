/* An open file's text, and the protocol's way to name places in it: lines count from 0 and end in
 * LF, CR LF or CR, and columns count UTF-16 units. */
#ifndef PTXKIT_LSP_TEXT_H
#define PTXKIT_LSP_TEXT_H

#include "base/buffer.h"
#include "base/source.h"

#include <jansson.h>
#include <stdbool.h>

struct place {
    uint32_t line, character;
};

/* Valid UTF-8. Start one as (struct text){.bytes = {.job = job}}, then text_replace. */
struct text {
    struct buffer bytes;
    VECTOR(uint32_t) line_starts; /* only as far as anyone has asked since the last change */
    /* The last answer of text_place, so that many places in one huge line take linear time. */
    uint32_t known_offset;
    struct place known_place;
};

void text_replace(struct text *text, struct span span, const char *bytes, size_t length);
void text_free(struct text *text);

/* A place past the end of its line, or of the text, means that end. */
uint32_t text_offset(struct text *text, struct place place);
struct place text_place(struct text *text, uint32_t offset);

/* The line that holds the offset, without its line end. */
struct span text_line_at(struct text *text, uint32_t offset);

/* False if the JSON is not a Position, or not a Range that runs forward. */
bool read_position(struct text *text, json_t *position, uint32_t *offset);
bool read_range(struct text *text, json_t *range, struct span *span);

json_t *range_json(struct text *text, struct span span);

/* A TextEdit. Takes over the new text. */
json_t *edit_json(struct text *text, struct span span, json_t *new_text);

/* Any bytes as a string to show: those that are no character are spelt out. */
json_t *message_json(struct job *job, const char *message);

#endif
