#include "parse/plain_words.h"

#include "parse/plain.h"

/* Clearing large caches would be much of the work on a small text. */
void open_plain_caches(struct parser *p)
{
    enum { SMALL_TEXT = 16 << 10, SMALL_CACHE = 32 };
    struct job *job = p->unit->job;
    uint32_t size = p->unit->source.length < SMALL_TEXT ? SMALL_CACHE : 1 << MOST_CACHE_BITS;
    p->register_cache = job_zalloc(job, size, sizeof *p->register_cache);
    p->stem_cache = job_zalloc(job, size, sizeof *p->stem_cache);
    p->mnemonic_cache = job_zalloc(job, size, sizeof *p->mnemonic_cache);
    p->cache_mask = size - 1;
}

void close_plain_caches(struct parser *p)
{
    job_free(p->unit->job, p->register_cache);
    job_free(p->unit->job, p->stem_cache);
    job_free(p->unit->job, p->mnemonic_cache);
}

static bool is_letter(char character)
{
    return (character | ' ') >= 'a' && (character | ' ') <= 'z';
}

static bool starts_name(char character)
{
    return is_letter(character) || character == '%' || character == '_' || character == '$';
}

static bool is_reserved(const char *text, size_t length)
{
    static const char reserved[][16] = {"WARP_SZ", "function_name", "inlined_at"};
    for (size_t i = 0; i < COUNT_OF(reserved) && length < sizeof *reserved; i++)
        if (*reserved[i] == *text && !reserved[i][length] && !memcmp(reserved[i], text, length))
            return true;
    return false;
}

uint32_t plain_stem(struct parser *p, const char *text, size_t length)
{
    bool is_whole = starts_name(*text) && end_of_run(text + 1, followers_in) >= text + length;
    return is_whole ? intern(&p->unit->names, text, length) : 0;
}

static const char *read_any_name(struct parser *p, const char *at, struct name *name)
{
    if (!starts_name(*at))
        return NULL;
    const char *end = end_of_run(at + 1, followers_in);
    size_t length = (size_t)(end - at);
    if ((length == 1 && !is_letter(*at)) || length >= MAX_NAME_LENGTH || is_reserved(at, length))
        return NULL;
    *name = name_from_text(&p->unit->names, at, length);
    return end;
}

/* A short stem and a short index, as labels have, are split without a loop. */
const char *read_plain_name(struct parser *p, const char *at, struct name *name)
{
    chunk bytes = chunk_at(at);
    unsigned length = run_length(test_bits(followers_in(bytes)) | 1);
    unsigned others = (~test_bits(digits_in(bytes)) & ((1U << length) - 1)) | 1;
    unsigned stem_length = 32 - (unsigned)__builtin_clz(others), digits = length - stem_length;
    if (length == CHUNK || digits - 1 >= 8 || (at[stem_length] == '0' && digits > 1))
        return read_any_name(p, at, name);
    chunk stem = first_bytes(bytes, stem_length);
    struct cached_stem *cached = &p->stem_cache[cache_place(p, folded(stem))];
    if (!chunks_equal(chunk_at(cached->text), stem)) {
        memcpy(cached->text, &stem, CHUNK);
        cached->atom = plain_stem(p, at, stem_length);
    }
    *name = (struct name){cached->atom, digits_value(at + stem_length, digits)};
    return cached->atom ? at + length : NULL;
}

/* To the grammar ".reg" is a keyword and ".5" a number, so each new mnemonic is read once as its
 * tokens. */
static bool is_opcode_and_modifiers(struct parser *p, struct span span)
{
    struct scanner scanner;
    scanner_open(&scanner, &p->unit->source);
    scanner_seek(&scanner, span.begin);
    bool fits = scanner_next(&scanner) == T_NAME;
    while (fits && scanner.last.span.end < span.end) {
        int token = scanner_next(&scanner);
        fits = token == T_DOTTED || token == T_TYPE || token == T_SPACE || token == T_VECTOR ||
               token == T_LINKAGE || token == T_ALIAS || token == T_UNIFIED;
    }
    scanner_close(&scanner);
    return fits;
}

uint32_t plain_mnemonic(struct parser *p, const char *text, size_t length)
{
    enum { UNSEEN, PLAIN, NOT_PLAIN };
    if (length >= MAX_NAME_LENGTH)
        return 0;
    uint32_t atom = intern(&p->unit->names, text, length);
    uint32_t *verdict = map_slot(&p->plain_mnemonics, atom);
    if (*verdict == UNSEEN)
        *verdict =
            is_opcode_and_modifiers(p, span_between(p, text, text + length)) ? PLAIN : NOT_PLAIN;
    return *verdict == PLAIN ? atom : 0;
}
