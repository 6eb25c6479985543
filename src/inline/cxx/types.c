#include "inline/cxx/types.h"

enum { MAX_TYPE_LEXEMES = 12 };

static const char qualifiers[] = "const volatile constexpr static register extern __restrict__ "
                                 "__restrict __shared__";

/* The first that is present decides, so "unsigned short int" is a short. */
static const struct {
    const char *words;
    enum cxx_class class;
    unsigned bits;
} plain_types[] = {
    {"bool char int8_t uint8_t", CXX_INTEGER, 8},
    {"short ushort int16_t uint16_t", CXX_INTEGER, 16},
    {"int64_t uint64_t size_t ptrdiff_t intptr_t uintptr_t", CXX_INTEGER, 64},
    {"__int128 __int128_t __uint128_t", CXX_INTEGER, 128},
    {"float", CXX_FLOATING, 32},
    {"double", CXX_FLOATING, 64},
    {"void", CXX_UNKNOWN, 0},
    {"int signed unsigned uint int32_t uint32_t", CXX_INTEGER, 32},
};

/* The stem and a count make the name, as in float4. The halves are structs even without one. */
struct cuda_struct {
    const char *stem;
    enum cxx_class member;
    unsigned member_bits;
};

static const struct cuda_struct cuda_structs[] = {
    {"char", CXX_INTEGER, 8},        {"uchar", CXX_INTEGER, 8},         {"short", CXX_INTEGER, 16},
    {"ushort", CXX_INTEGER, 16},     {"int", CXX_INTEGER, 32},          {"uint", CXX_INTEGER, 32},
    {"longlong", CXX_INTEGER, 64},   {"ulonglong", CXX_INTEGER, 64},    {"float", CXX_FLOATING, 32},
    {"double", CXX_FLOATING, 64},    {"half", CXX_STRUCT, 16},          {"__half", CXX_STRUCT, 16},
    {"nv_bfloat16", CXX_STRUCT, 16}, {"__nv_bfloat16", CXX_STRUCT, 16},
};

static struct cxx_type struct_type(const struct cuda_struct *layout, unsigned count)
{
    return (struct cxx_type){CXX_STRUCT, layout->member_bits * (count ? count : 1), layout, count};
}

static struct cxx_type struct_named(const struct lexeme *word)
{
    for (size_t i = 0; word->kind == LEXEME_WORD && i < COUNT_OF(cuda_structs); i++) {
        const struct cuda_struct *layout = &cuda_structs[i];
        if (*word->text != *layout->stem)
            continue;
        size_t length = strlen(layout->stem);
        if (word->length < length || word->length > length + 1 ||
            memcmp(word->text, layout->stem, length) != 0)
            continue;
        bool is_half = layout->member == CXX_STRUCT;
        if (word->length == length ? is_half : !!strchr(is_half ? "2" : "1234", word->text[length]))
            return struct_type(layout,
                               word->length == length ? 0 : (unsigned)(word->text[length] - '0'));
    }
    return (struct cxx_type){0};
}

void note_own_type(struct own_types *own, const struct lexeme *word)
{
    bool follows_type = word[-1].kind == LEXEME_WORD && !is_word(word - 1, "const");
    bool is_declared = is_word(word - 1, "struct class typename define") || word[1].mark == '=' ||
                       (follows_type && is_mark(word + 1, ";,)"));
    own->has_any |= is_declared && struct_named(word).class;
}

static size_t rank_of(const struct lexeme *lexeme)
{
    size_t rank = 0;
    while (rank < COUNT_OF(plain_types) && !is_word(lexeme, plain_types[rank].words))
        rank++;
    return rank;
}

struct spelt_type type_ending_at(const struct own_types *own, const struct lexeme *last)
{
    struct spelt_type type = {0};
    struct cxx_type named = {0};
    size_t rank = COUNT_OF(plain_types);
    unsigned longs = 0;
    const struct lexeme *at = last;
    for (; last - at < MAX_TYPE_LEXEMES; at--) {
        size_t its_rank = rank_of(at);
        bool is_long = is_word(at, "long");
        if (its_rank < COUNT_OF(plain_types) || is_long) {
            rank = its_rank < rank ? its_rank : rank;
            longs += is_long;
            type.is_plain = true;
        } else if (!type.is_plain && is_mark(at, "*&")) {
            type.stars += at->mark == '*';
            type.is_reference |= at->mark == '&';
        } else if (type.is_plain && at->mark == ':' && is_word(at - 2, "std")) {
            at -= 2;
        } else if (is_word(at, qualifiers)) {
            type.is_constant |= is_word(at, "const constexpr");
        } else if (!type.is_plain && !own->has_any && at[-1].mark != ':' &&
                   struct_named(at).class) {
            named = struct_named(at);
            type.is_plain = true;
        } else {
            break;
        }
    }
    type.first = at + 1;
    if (longs == 2) /* a single long has 32 bits on Windows */
        type.base = (struct cxx_type){.class = CXX_INTEGER, .bits = 64};
    else if (!longs && rank < COUNT_OF(plain_types) && at->kind != LEXEME_WORD)
        type.base =
            (struct cxx_type){.class = plain_types[rank].class, .bits = plain_types[rank].bits};
    else if (at->kind != LEXEME_WORD)
        type.base = named;
    return type;
}

struct cxx_type type_behind(struct spelt_type type, unsigned dereferences)
{
    if (type.stars > dereferences)
        return (struct cxx_type){.class = CXX_POINTER, .bits = 64};
    return type.stars == dereferences ? type.base : (struct cxx_type){0};
}

struct cxx_type type_of_member(struct cxx_type whole, const struct lexeme *member)
{
    static const char names[] = "xyzw";
    if (whole.class != CXX_STRUCT || member->length != 1 ||
        !memchr(names, *member->text, whole.count))
        return (struct cxx_type){0};
    if (whole.layout->member == CXX_STRUCT)
        return struct_type(whole.layout, 0);
    return (struct cxx_type){.class = whole.layout->member, .bits = whole.layout->member_bits};
}

struct cxx_type type_of_number(const struct lexeme *number)
{
    const char *text = number->text;
    size_t length = number->length, digits = strspn(text, "0123456789");
    if (text[digits] == '.' && digits + 1 + strspn(text + digits + 1, "0123456789") + 1 >= length) {
        char last = text[length - 1];
        return (last | ' ') == 'f' ? (struct cxx_type){.class = CXX_FLOATING, .bits = 32}
               : last <= '9'       ? (struct cxx_type){.class = CXX_FLOATING, .bits = 64}
                                   : (struct cxx_type){0};
    }
    bool is_int =
        digits < 10 && (digits == length || (digits + 1 == length && text[digits] == 'u'));
    return is_int ? (struct cxx_type){.class = CXX_INTEGER, .bits = 32} : (struct cxx_type){0};
}

const char *describe_cxx_type(struct arena *arena, struct cxx_type type)
{
    if (type.class == CXX_POINTER)
        return "a 64-bit pointer";
    if (type.class == CXX_STRUCT)
        return arena_printf(arena, "the struct %s%.0u", type.layout->stem, type.count);
    if (type.class == CXX_FLOATING)
        return type.bits == 32 ? "a float" : "a double";
    return arena_printf(arena, "%s %u-bit integer", type.bits == 8 ? "an" : "a", type.bits);
}
