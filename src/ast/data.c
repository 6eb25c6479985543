#include "ast/data.h"

/* A datum is a tag byte, then numbers of seven bits a byte: the distance from the datum before,
 * its length, and the fields that its kind has. */
enum tag {
    TAG_KIND = 0x0f,
    TAG_UNSIGNED = 0x10,
    TAG_GENERIC = 0x20,
    TAG_MASK = 0x40,
    TAG_OFFSET = 0x80,
};

enum { MAX_DATUM_SIZE = 96 };

static bool has_bits(enum datum_kind kind)
{
    return kind == DATUM_INTEGER || kind == DATUM_F32 || kind == DATUM_F64;
}

static bool has_name(enum datum_kind kind)
{
    return kind == DATUM_NAME || kind == DATUM_FIELD || kind == DATUM_LABEL ||
           kind == DATUM_DIFFERENCE;
}

static uint8_t *put(uint8_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

static uint64_t take(const uint8_t **in)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*in)++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

static struct name take_name(const uint8_t **in)
{
    uint32_t stem = (uint32_t)take(in);
    return (struct name){stem, (uint32_t)take(in)};
}

void data_write(struct data_writer *writer, const struct datum *datum)
{
    uint8_t *start = (uint8_t *)buffer_reserve(&writer->bytes, MAX_DATUM_SIZE), *out = start;
    *out++ = (uint8_t)(datum->kind | (datum->is_unsigned ? TAG_UNSIGNED : 0) |
                       (datum->is_generic ? TAG_GENERIC : 0) | (datum->has_mask ? TAG_MASK : 0) |
                       (datum->has_offset ? TAG_OFFSET : 0));
    out = put(out, datum->span.begin - writer->position);
    out = put(out, datum->span.end - datum->span.begin);
    writer->position = datum->span.end;
    if (has_bits(datum->kind))
        out = put(out, datum->bits);
    if (has_name(datum->kind))
        out = put(put(out, datum->name.stem), datum->name.index);
    if (datum->kind == DATUM_DIFFERENCE)
        out = put(put(out, datum->other.stem), datum->other.index);
    if (datum->kind == DATUM_TYPE)
        out = put(out, datum->type);
    if (datum->has_mask)
        out = put(out, datum->mask);
    if (datum->has_offset)
        out = put(out, (uint64_t)datum->offset);
    writer->bytes.length += (size_t)(out - start);
}

struct data data_finish(struct data_writer *writer, struct arena *arena)
{
    struct data data = {arena_copy(arena, writer->bytes.text, writer->bytes.length),
                        writer->bytes.length};
    writer->bytes.length = 0;
    writer->position = 0;
    return data;
}

bool data_read(struct data_reader *reader, struct datum *datum)
{
    if (!reader->rest.size)
        return false;
    const uint8_t *in = reader->rest.bytes;
    uint8_t tag = *in++;
    *datum = (struct datum){.kind = tag & TAG_KIND,
                            .is_unsigned = tag & TAG_UNSIGNED,
                            .is_generic = tag & TAG_GENERIC,
                            .has_mask = tag & TAG_MASK,
                            .has_offset = tag & TAG_OFFSET};
    datum->span.begin = reader->position + (uint32_t)take(&in);
    datum->span.end = reader->position = datum->span.begin + (uint32_t)take(&in);
    if (has_bits(datum->kind))
        datum->bits = take(&in);
    if (has_name(datum->kind))
        datum->name = take_name(&in);
    if (datum->kind == DATUM_DIFFERENCE)
        datum->other = take_name(&in);
    if (datum->kind == DATUM_TYPE)
        datum->type = (enum type)take(&in);
    if (datum->has_mask)
        datum->mask = take(&in);
    if (datum->has_offset)
        datum->offset = (int64_t)take(&in);
    reader->rest.size -= (size_t)(in - reader->rest.bytes);
    reader->rest.bytes = in;
    return true;
}
