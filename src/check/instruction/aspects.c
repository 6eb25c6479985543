/* The modifiers that decide what a program does. Without one of them an instruction may well be
 * legal, so the nearest legal spelling is the worst advice there is. */
#include "check/instruction/inquiry.h"

#include "isa/resolve.h"

static const struct {
    const char *noun, *loss;
} wording[] = {
    [ASPECT_NONE] = {"modifier", "it is legal without, but may then mean something else"},
    [ASPECT_ORDERING] = {"ordering",
                         "leaving it out would give that ordering up, so put a fence beside it"},
    [ASPECT_SCOPE] = {"scope", "leaving it out would not reach the same threads"},
    [ASPECT_ROUNDING] = {"rounding", "leaving it out could round differently"},
    [ASPECT_SPACE] = {"state space", "leaving it out would not make it work on that memory"},
    [ASPECT_COPY] = {"kind of copy", "leaving it out would be about other copies"},
    [ASPECT_RESULT] = {"such step",
                       "leaving it out would change the result, so do that step separately"},
};

/* A space follows each word of the list. */
static bool is_listed(const char *list, enum modifier word)
{
    const char *name = modifier_name(word);
    for (; (list = strstr(list, name)); list++)
        if (list[strlen(name)] == ' ')
            return true;
    return false;
}

enum aspect aspect_of(enum modifier word)
{
    static const char *const members[] = {
        [ASPECT_ORDERING] = ".weak .volatile .relaxed .acquire .release .acq_rel .sc .mmio ",
        [ASPECT_SCOPE] = ".cta .cluster .gpu .gl .sys .warp .cta_group::1 .cta_group::2 ",
        [ASPECT_ROUNDING] = ".rn .rz .rm .rp .rna .rs .rni .rzi .rmi .rpi .approx .full ",
        [ASPECT_COPY] = ".async .bulk .tensor .read .bulk_group .multicast::cluster .noinc "
                        ".mbarrier::complete_tx::bytes ",
        [ASPECT_RESULT] = ".sat .satfinite .ftz .noftz .relu .cc .hi .wide .NaN .abs .xorsign "
                          ".trans .parity .expect_tx .noComplete .clamp .wrap .v2 .v4 .v8 ",
    };
    if (!word)
        return ASPECT_NONE;
    if (space_of_modifier(word))
        return ASPECT_SPACE;
    for (enum aspect aspect = ASPECT_ORDERING; aspect < COUNT_OF(members); aspect++)
        if (members[aspect] && is_listed(members[aspect], word))
            return aspect;
    return ASPECT_NONE;
}

/* Caching and convergence hints, which change no value. */
static bool is_hint(enum modifier word)
{
    return is_listed(".ca .cg .cs .lu .wb .nc .uni .sync .aligned ", word) ||
           !strncmp(modifier_name(word), ".L1::", 5) || !strncmp(modifier_name(word), ".L2::", 5);
}

bool matters(const struct inquiry *inquiry, unsigned index)
{
    enum modifier word = inquiry->mnemonic.words[index];
    enum aspect aspect = aspect_of(word);
    if (aspect == ASPECT_NONE)
        return !is_type(word) && !is_hint(word);
    struct mnemonic rest = mnemonic_without(inquiry->mnemonic, index);
    const struct signature *signature =
        signature_taking(inquiry->checker, &rest, inquiry->instruction);
    /* Arithmetic on registers has no memory to order. */
    return !signature || aspect == ASPECT_RESULT || aspect == ASPECT_ROUNDING ||
           signature->action == ACTION_unsupported || signature->action >= ACTION_shuffle;
}

void say_what_is_lacking(struct inquiry *inquiry, struct diagnostic *diagnostic, unsigned index)
{
    if (advise_synonym(inquiry, diagnostic, index))
        return;
    enum aspect aspect = aspect_of(inquiry->mnemonic.words[index]);
    struct choices kin;
    find_replacements(inquiry, index, &kin);
    size_t count = 0;
    for (size_t i = 0; i < kin.count; i++)
        if (aspect_of(kin.words[i]) == aspect && aspect && aspect != ASPECT_RESULT)
            kin.words[count++] = kin.words[i];
    kin.count = count;
    const char *noun = wording[aspect].noun;
    if (count)
        add_help(inquiry->unit, diagnostic,
                 "this instruction lacks that %s; it has only %s, which is not the same", noun,
                 spell_choices(inquiry, &kin));
    else
        add_help(inquiry->unit, diagnostic, "this instruction %s %s; %s",
                 aspect == ASPECT_RESULT ? "has no" : "lacks that", noun, wording[aspect].loss);
}

bool say_how_to_choose(struct inquiry *inquiry, struct diagnostic *diagnostic, enum modifier word)
{
    static const char *const advice[] = {
        [ASPECT_ORDERING] =
            "a write that publishes data releases, and a read that waits for it acquires",
        [ASPECT_SCOPE] = "choose the scope that holds every thread that takes part",
        [ASPECT_SPACE] = "name the space that the address is in",
    };
    enum aspect aspect = aspect_of(word);
    if (aspect >= COUNT_OF(advice) || !advice[aspect])
        return false;
    add_help(inquiry->unit, diagnostic, "%s", advice[aspect]);
    return true;
}
