#include "isa/target.h"

#include "base/buffer.h"
#include "isa/release.h"

/* clang-format off */
#define PLAIN(number, version) {"sm_" #number, number, 0, version}
#define SPECIFIC(number, version) {"sm_" #number "a", number, 'a', version}
#define FAMILY(number, version) {"sm_" #number "f", number, 'f', version}

const struct target targets[TARGET_COUNT] = {
    PLAIN(10, 10), PLAIN(11, 10), PLAIN(12, 12), PLAIN(13, 12), PLAIN(20, 20), PLAIN(21, 20),
    PLAIN(30, 30), PLAIN(32, 40), PLAIN(35, 31), PLAIN(37, 41),
    PLAIN(50, 40), PLAIN(52, 41), PLAIN(53, 42), PLAIN(60, 50), PLAIN(61, 50), PLAIN(62, 50),
    PLAIN(70, 51), PLAIN(72, 61), PLAIN(75, 63),
    PLAIN(80, 70), PLAIN(82, 62), PLAIN(86, 71), PLAIN(87, 74), PLAIN(88, 90), PLAIN(89, 78),
    PLAIN(90, 78), SPECIFIC(90, 80),
    PLAIN(100, 86), FAMILY(100, 88), SPECIFIC(100, 86),
    PLAIN(101, 86), FAMILY(101, 88), SPECIFIC(101, 86),
    PLAIN(103, 88), FAMILY(103, 88), SPECIFIC(103, 88),
    PLAIN(107, 94), FAMILY(107, 94), SPECIFIC(107, 94),
    PLAIN(110, 90), FAMILY(110, 90), SPECIFIC(110, 90),
    PLAIN(120, 87), FAMILY(120, 88), SPECIFIC(120, 87),
    PLAIN(121, 88), FAMILY(121, 88), SPECIFIC(121, 88),
};
/* clang-format on */

bool version_exists(unsigned version)
{
    static const unsigned last_minor[] = {0, 5, 3, 2, 3, 1, 5, 8, 8, NEWEST_VERSION % 10};
    return version >= 10 && version <= NEWEST_VERSION && version % 10 <= last_minor[version / 10];
}

const struct target *target_find(const char *name, size_t length)
{
    size_t prefix = 0;
    if (length > 3 && !memcmp(name, "sm_", 3))
        prefix = 3;
    else if (length > 8 && !memcmp(name, "compute_", 8))
        prefix = 8;
    for (size_t i = 0; prefix && i < TARGET_COUNT; i++) {
        const char *rest = targets[i].name + 3;
        if (strlen(rest) == length - prefix && !memcmp(rest, name + prefix, length - prefix))
            return &targets[i];
    }
    return NULL;
}

/* ISA 9.0 renamed sm_101 to sm_110, which is a family of its own. */
static unsigned current_number(unsigned number)
{
    return number == 101 ? 110 : number;
}

static bool has_features_of(const struct target *target, unsigned number, char suffix)
{
    if (!suffix)
        return target->number >= number;
    unsigned own = current_number(target->number), wanted = current_number(number);
    if (suffix == 'a')
        return target->suffix == 'a' && own == wanted;
    return target->suffix && own / 10 == wanted / 10 && own >= wanted;
}

bool target_runs_on(const struct target *target, const struct target *arch)
{
    struct target gpu = *arch;
    if (!gpu.suffix)
        gpu.suffix = 'f';
    return has_features_of(&gpu, target->number, target->suffix);
}

uint64_t targets_from(unsigned number, char suffix)
{
    uint64_t set = 0;
    for (size_t i = 0; i < TARGET_COUNT; i++)
        if (has_features_of(&targets[i], number, suffix))
            set |= target_bit(&targets[i]);
    return set;
}

struct gate gate_from(unsigned version, unsigned sm)
{
    return (struct gate){.version = version, .excluded = targets_from(0, 0) & ~targets_from(sm, 0)};
}

/* The same GPU comes first, then newer ones, then older ones. Of one GPU's targets the plain one
 * runs most widely, and the 'a' one has all that the 'f' one has, from an ISA no newer. */
static unsigned distance(const struct target *own, const struct target *other)
{
    enum { OLDER = 256, OBSCURE = 512 };
    unsigned steps = other->number >= own->number ? (unsigned)(other->number - own->number)
                                                  : OLDER + (unsigned)(own->number - other->number);
    if (steps &&
        (other->number == 21 || other->number == 82 || other->number == 88 || other->number == 101))
        steps += OBSCURE;
    return 3 * steps + (!other->suffix ? 0U : other->suffix == 'a' ? 1U : 2U);
}

const struct target *nearest_target(struct gate gate, const struct target *own)
{
    const struct target *nearest = NULL;
    for (const struct target *target = targets; target < targets + TARGET_COUNT; target++)
        if (!(gate.excluded & target_bit(target)) &&
            (!nearest || distance(own, target) < distance(own, nearest)))
            nearest = target;
    return nearest;
}

static void describe_targets(uint64_t allowed, struct buffer *out)
{
    const struct target *listed[TARGET_COUNT];
    size_t count = 0;
    uint64_t left = allowed;
    for (const struct target *target = targets; target < targets + TARGET_COUNT; target++) {
        if (!(left & target_bit(target)) || (target->number == 101 && target->suffix))
            continue;
        listed[count++] = target;
        uint64_t implied = targets_from(target->number, target->suffix);
        if (!(implied & ~allowed))
            left &= ~implied;
    }
    for (size_t i = 0; i < count; i++) {
        const struct target *target = listed[i];
        buffer_printf(out, "%s%s", !i ? "" : i + 1 < count ? ", " : " or ", target->name);
        if (!target->suffix && !(targets_from(target->number, 0) & ~allowed))
            buffer_puts(out, " or newer");
    }
    if (!count)
        buffer_puts(out, "a target that does not exist");
}

void gate_describe(struct gate gate, struct buffer *out)
{
    bool names_version = gate.version > 10;
    if (gate.excluded)
        describe_targets(targets_from(0, 0) & ~gate.excluded, out);
    if (gate.excluded && names_version)
        buffer_puts(out, " and ");
    if (names_version)
        buffer_printf(out, ".version %u.%u", gate.version / 10, gate.version % 10);
    if (gate.refusing) {
        buffer_puts(out, gate.excluded || names_version ? ", in " : "");
        describe_releases(~gate.refusing, out);
    } else if (!gate.excluded && !names_version) {
        buffer_puts(out, "any version and target");
    }
}
