/* The fields in the initializer of a texture, a sampler or a surface. */
#include "base/suggest.h"
#include "check/module/module.h"

static const char *const texture_fields[] = {"width",         "height",
                                             "depth",         "channel_data_type",
                                             "channel_order", "normalized_coords",
                                             "filter_mode",   "addr_mode_0",
                                             "addr_mode_1",   "addr_mode_2",
                                             "array_size",    "num_mipmap_levels",
                                             "num_samples"};
static const char *const sampler_fields[] = {"force_unnormalized_coords", "filter_mode",
                                             "addr_mode_0", "addr_mode_1", "addr_mode_2"};
static const char *const surface_fields[] = {
    "width",         "height",     "depth",        "channel_data_type",
    "channel_order", "array_size", "memory_layout"};
static const char *const named_values[] = {"nearest",   "linear",        "wrap",           "mirror",
                                           "clamp_ogl", "clamp_to_edge", "clamp_to_border"};

struct word_list {
    const char *const *words;
    size_t count;
};

#define WORD_LIST(array) ((struct word_list){array, COUNT_OF(array)})

static bool check_word(struct checker *checker, const struct datum *datum, struct word_list known,
                       const char *role, enum type type)
{
    const char *text = spell(checker, datum->name);
    for (size_t i = 0; i < known.count; i++)
        if (!strcmp(text, known.words[i]))
            return true;
    struct diagnostic *diagnostic = report(checker->unit, RULE_BAD_INITIALIZER, datum->span,
                                           "'%s' is not a %s of a %s", text, role, type_name(type));
    struct suggestion suggestion = suggestion_for(text, strlen(text));
    for (size_t i = 0; diagnostic && i < known.count; i++)
        suggestion_offer(&suggestion, known.words[i]);
    if (suggestion.best)
        add_help(checker->unit, diagnostic, "did you mean '%s'?", suggestion.best);
    return false;
}

bool check_opaque_field(struct checker *checker, enum type type, const struct datum *field,
                        const struct datum *value, uint64_t count)
{
    struct word_list fields = type == TYPE_texref    ? WORD_LIST(texture_fields)
                              : type == TYPE_surfref ? WORD_LIST(surface_fields)
                                                     : WORD_LIST(sampler_fields);
    if (!check_word(checker, field, fields, "field", type))
        return false;
    if (count > fields.count) {
        report(checker->unit, RULE_BAD_INITIALIZER, field->span, "a %s has only %zu fields",
               type_name(type), fields.count);
        return false;
    }
    return value->kind != DATUM_NAME ||
           check_word(checker, value, WORD_LIST(named_values), "value for a field", type);
}
