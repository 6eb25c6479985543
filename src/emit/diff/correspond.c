#include "emit/diff/correspond.h"

#include <stdlib.h>

enum side { OLD, NEW, SIDES };
enum { SHAPE_ROUNDS = 3 };

struct vote {
    uint32_t bindings[SIDES];
    uint32_t count, order;
};

struct pairing {
    struct job *job;
    struct listing *sides[SIDES];
    uint32_t *identities[SIDES]; /* by binding: 0, or the number that it shares with its partner */
    uint32_t pairs;
    struct map places; /* of votes, and of repeated values */
    VECTOR(struct vote) votes;
    VECTOR(uint32_t) words;
};

struct alignment align_lines(struct job *job, const struct lines *old, const struct lines *new)
{
    uint32_t *keys = job_zalloc(job, (size_t)old->all.count + new->all.count + 1, sizeof *keys);
    for (uint32_t i = 0; i < old->all.count; i++)
        keys[i] = old->all.items[i].key;
    for (uint32_t i = 0; i < new->all.count; i++)
        keys[old->all.count + i] = new->all.items[i].key;
    struct alignment alignment =
        align_sequences(job, (struct sequence){keys, old->all.count},
                        (struct sequence){keys + old->all.count, new->all.count});
    job_free(job, keys);
    return alignment;
}

static uint32_t mention(const struct listing *listing, const struct line *line, uint32_t index)
{
    return listing->printer.mentions.items[line->first_mention + index];
}

static uint32_t mix(uint32_t a, uint32_t b)
{
    return (uint32_t)(((uint64_t)a << 32 | b) * UINT64_C(0x9E3779B97F4A7C15) >> 32) ^ (a * 31 + 1);
}

/* Keys each line by its shape and by how its names were first computed. Lines that agree in that
 * are very likely the same line, even among many of one shape. */
static void key_by_origin(struct pairing *pairing, enum side side)
{
    struct listing *listing = pairing->sides[side];
    uint32_t *origins =
        job_zalloc(pairing->job, listing->printer.aliases.count + 1, sizeof *origins);
    map_clear(&pairing->places);
    for (uint32_t i = 0; i < listing->ordered.all.count; i++) {
        struct line *line = &listing->ordered.all.items[i];
        uint32_t key = line->shape;
        for (uint32_t j = 0; j < line->mention_count; j++)
            key = mix(key, origins[mention(listing, line, j)]);
        line->key = key;
        uint32_t repeat = ++*map_slot(&pairing->places, key);
        for (uint32_t j = 0; j < line->mention_count; j++)
            if (!origins[mention(listing, line, j)])
                origins[mention(listing, line, j)] = mix(mix(key, repeat), j);
    }
    job_free(pairing->job, origins);
}

static int by_key(const void *left, const void *right)
{
    const struct line *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void key_lines(struct pairing *pairing, enum side side, struct lines *lines)
{
    const struct listing *listing = pairing->sides[side];
    for (uint32_t i = 0; i < lines->all.count; i++) {
        struct line *line = &lines->all.items[i];
        pairing->words.count = 0;
        *VECTOR_PUSH(pairing->job, pairing->words) = line->shape;
        for (uint32_t j = 0; j < line->mention_count; j++)
            *VECTOR_PUSH(pairing->job, pairing->words) =
                pairing->identities[side][mention(listing, line, j)];
        line->key = intern(listing->shapes, (const char *)pairing->words.items,
                           pairing->words.count * sizeof *pairing->words.items);
    }
}

/* Names without an identity yet all look alike. */
static void key_by_identity(struct pairing *pairing)
{
    for (enum side side = OLD; side < SIDES; side++) {
        struct lines *unordered = &pairing->sides[side]->unordered;
        key_lines(pairing, side, &pairing->sides[side]->ordered);
        key_lines(pairing, side, unordered);
        if (unordered->all.count)
            qsort(unordered->all.items, unordered->all.count, sizeof(struct line), by_key);
    }
}

static void vote(struct pairing *pairing, const struct line *old, const struct line *new)
{
    for (uint32_t i = 0; old->shape == new->shape &&i < old->mention_count &&i < new->mention_count;
         i++) {
        uint32_t a = mention(pairing->sides[OLD], old, i), b = mention(pairing->sides[NEW], new, i);
        if (pairing->identities[OLD][a] || pairing->identities[NEW][b])
            continue;
        uint32_t *place = map_slot(&pairing->places, (uint64_t)a << 32 | b);
        if (!*place) {
            struct vote added = {{a, b}, 0, pairing->votes.count};
            *VECTOR_PUSH(pairing->job, pairing->votes) = added;
            *place = pairing->votes.count;
        }
        pairing->votes.items[*place - 1].count++;
    }
}

static int by_support(const void *left, const void *right)
{
    const struct vote *a = left, *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* Lines that align vote for pairing their names. */
static void collect_votes(struct pairing *pairing, const struct lines *old, const struct lines *new)
{
    struct alignment alignment = align_lines(pairing->job, old, new);
    for (uint32_t a = 0, b = 0, next = 0; a < old->all.count && b < new->all.count;) {
        if (next < alignment.edits.count && alignment.edits.items[next].old_begin == a) {
            a = alignment.edits.items[next].old_end;
            b = alignment.edits.items[next++].new_end;
        } else {
            vote(pairing, &old->all.items[a++], &new->all.items[b++]);
        }
    }
    job_free(pairing->job, alignment.edits.items);
}

/* False if there were no votes. */
static bool pair_names(struct pairing *pairing)
{
    if (!pairing->votes.count)
        return false;
    qsort(pairing->votes.items, pairing->votes.count, sizeof(struct vote), by_support);
    for (uint32_t i = 0; i < pairing->votes.count; i++) {
        uint32_t *a = &pairing->identities[OLD][pairing->votes.items[i].bindings[OLD]];
        uint32_t *b = &pairing->identities[NEW][pairing->votes.items[i].bindings[NEW]];
        if (!*a && !*b)
            *a = *b = ++pairing->pairs;
    }
    map_clear(&pairing->places);
    pairing->votes.count = 0;
    return true;
}

void assign_keys(struct listing *old, struct listing *new)
{
    struct job *job = old->text.job;
    struct pairing pairing = {.job = job, .sides = {old, new}, .places = {.job = job}};
    for (enum side side = OLD; side < SIDES; side++) {
        pairing.identities[side] =
            job_zalloc(job, pairing.sides[side]->printer.aliases.count + 1, sizeof(uint32_t));
        key_by_origin(&pairing, side);
        loosen_placeless_lines(pairing.sides[side]);
    }
    map_clear(&pairing.places);
    collect_votes(&pairing, &old->ordered, &new->ordered);
    for (int round = 0; round < SHAPE_ROUNDS; round++) {
        key_by_identity(&pairing);
        collect_votes(&pairing, &old->ordered, &new->ordered);
        if (!pair_names(&pairing))
            break;
    }
    key_by_identity(&pairing);
    collect_votes(&pairing, &old->unordered, &new->unordered);
    pair_names(&pairing);

    for (enum side side = OLD; side < SIDES; side++)
        for (uint32_t i = 0; i < pairing.sides[side]->printer.aliases.count; i++)
            if (!pairing.identities[side][i])
                pairing.identities[side][i] = ++pairing.pairs;
    key_by_identity(&pairing);

    job_free(job, pairing.identities[OLD]);
    job_free(job, pairing.identities[NEW]);
    job_free(job, pairing.places.entries);
    job_free(job, pairing.votes.items);
    job_free(job, pairing.words.items);
}
