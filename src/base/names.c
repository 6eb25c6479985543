#include "base/names.h"

#include "base/text.h"

enum { FIRST_BUCKET_COUNT = 256 };

void names_init(struct names *names, struct job *job)
{
    *names = (struct names){.arena = {.job = job}, .bucket_count = FIRST_BUCKET_COUNT};
    names->buckets = job_zalloc(job, FIRST_BUCKET_COUNT, sizeof *names->buckets);
    *VECTOR_PUSH(job, names->atoms) = (struct atom){.text = ""};
}

static uint32_t hash_text(const char *text, size_t length)
{
    const uint64_t multiplier = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t hash = length;
    for (; length >= 8; text += 8, length -= 8) {
        uint64_t word;
        memcpy(&word, text, sizeof word);
        hash = (hash ^ word) * multiplier;
        hash ^= hash >> 32;
    }
    uint64_t tail = 0;
    for (size_t i = 0; i < length; i++)
        tail = tail << 8 | (unsigned char)text[i];
    hash = (hash ^ tail) * multiplier;
    return (uint32_t)((hash ^ hash >> 32) * multiplier >> 32);
}

static void rehash(struct names *names)
{
    struct job *job = names->arena.job;
    uint32_t count = 4 * names->bucket_count;
    uint32_t *buckets = job_zalloc(job, count, sizeof *buckets);
    for (uint32_t atom = 1; atom < names->atoms.count; atom++) {
        uint32_t at = atom_at(names, atom)->hash;
        while (buckets[at & (count - 1)])
            at++;
        buckets[at & (count - 1)] = atom;
    }
    job_free(job, names->buckets);
    names->buckets = buckets;
    names->bucket_count = count;
}

uint32_t intern(struct names *names, const char *text, size_t length)
{
    uint32_t hash = hash_text(text, length);
    uint32_t mask = names->bucket_count - 1;
    uint32_t at = hash & mask;
    for (; names->buckets[at]; at = (at + 1) & mask) {
        const struct atom *known = atom_at(names, names->buckets[at]);
        if (known->hash == hash && known->length == length && !memcmp(known->text, text, length))
            return names->buckets[at];
    }
    uint32_t atom = names->atoms.count;
    struct atom added = {arena_string(&names->arena, text, length), (uint32_t)length, hash};
    *VECTOR_PUSH(names->arena.job, names->atoms) = added;
    names->buckets[at] = atom;
    if (atom > names->bucket_count / 2)
        rehash(names);
    return atom;
}

struct name name_from_text(struct names *names, const char *text, size_t length)
{
    enum { MAX_INDEX_DIGITS = 10 };
    size_t stem = length;
    while (stem > 1 && is_digit(text[stem - 1]))
        stem--;
    while (stem + 1 < length && text[stem] == '0')
        stem++;
    uint64_t index = NO_INDEX;
    if (stem < length && length - stem <= MAX_INDEX_DIGITS) {
        index = 0;
        for (size_t i = stem; i < length; i++)
            index = 10 * index + (uint64_t)(text[i] - '0');
    }
    if (index >= NO_INDEX)
        return (struct name){intern(names, text, length), NO_INDEX};
    return (struct name){intern(names, text, stem), (uint32_t)index};
}

void name_append(const struct names *names, struct name name, struct buffer *out)
{
    const struct atom *stem = atom_at(names, name.stem);
    buffer_append(out, stem->text, stem->length);
    if (name.stem && name.index != NO_INDEX)
        buffer_decimal(out, name.index);
}

const char *name_text(struct names *names, struct name name)
{
    const char *stem = atom_at(names, name.stem)->text;
    if (!name.stem || name.index == NO_INDEX)
        return stem;
    return arena_printf(&names->arena, "%s%u", stem, name.index);
}
