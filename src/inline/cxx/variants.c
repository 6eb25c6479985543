/* Each arm of an #if within a statement must be right. Tests that differ may still depend on each
 * other, so an arm is wrong only if it is wrong with every arm of the other groups. */
#include "inline/cxx/arms.h"
#include "inline/cxx/read.h"

enum { MAX_PATHS = 64 };

struct reading {
    struct path path;
    struct asm_statement *statement;
    enum skip_reason reason;
};

struct readings {
    struct reading all[MAX_PATHS];
    uint32_t count;
};

/* Arms that do not fit together make no statement, which is no reason to skip those that do. */
static void add_arm(struct host_file *file, const struct readings *readings, uint32_t fork,
                    uint8_t arm)
{
    struct asm_statement *first = NULL, **link = &first, *malformed = NULL;
    enum skip_reason reason = SKIP_NONE;
    for (const struct reading *each = readings->all; each < readings->all + readings->count;
         each++) {
        if (each->path.arms[fork] != arm || !each->path.compilers)
            continue;
        if (each->reason == SKIP_SYNTAX) {
            malformed = each->statement;
            continue;
        }
        reason = each->reason ? each->reason : reason;
        for (const struct asm_statement *own = each->statement; own; own = own->alternative) {
            *link = arena_copy(&file->unit->arena, own, sizeof *own);
            (*link)->shares_text = (*link)->surroundings.is_conditional = true;
            link = &(*link)->alternative;
        }
    }
    if (first || malformed)
        add_asm_statement(file, first ? first : malformed, first ? reason : SKIP_SYNTAX);
}

void read_variants(struct dictionary *dictionary, const struct asm_statement *start,
                   const struct neighbourhood *around, const struct lexeme *opener,
                   const struct map *next_arms)
{
    struct host_file *file = dictionary->file;
    struct walk walk = {.file = file, .first = around->first, .next_arms = next_arms};
    struct lexemes inside = {.unit = file->unit};
    VECTOR_RESERVE(file->unit->job, inside.all, 1);
    struct readings readings;
    readings.count = 0;
    bool is_too_much = false;
    do {
        struct reading *reading = &readings.all[readings.count++];
        reading->path = take_path(&walk, opener, &inside);
        struct asm_statement own = *start;
        own.closer = reading->path.closer ? reading->path.closer->span : opener->span;
        narrow_surroundings(&own.surroundings, reading->path.compilers);
        reading->statement = read_statement(
            dictionary, &own, around,
            (struct lexeme_range){inside.all.items, inside.all.items + inside.all.count},
            &reading->reason);
        if (!reading->path.closer)
            reading->reason = SKIP_SYNTAX;
        is_too_much = reading->path.has_too_many_forks ||
                      (walk.fork_count && !spend(file, own.closer.end - opener->span.begin));
    } while (!is_too_much && next_path(&walk) && !(is_too_much = readings.count == MAX_PATHS));
    job_free(file->unit->job, inside.all.items);

    if (is_too_much || !walk.fork_count)
        add_asm_statement(file, readings.all->statement,
                          is_too_much ? SKIP_TOO_MANY : readings.all->reason);
    for (uint32_t fork = 0; !is_too_much && fork < walk.fork_count; fork++)
        for (uint8_t arm = 0; arm < walk.forks[fork].arm_count; arm++)
            add_arm(file, &readings, fork, arm);
}
