/* wmma.load and wmma.store. */
#include "run/observe/unset.h"
#include "run/tensor/handlers.h"
#include "run/tensor/unset_cells.h"
#include "sem/matrix/wmma.h"

#include <string.h>

struct wmma_plan {
    struct wmma_layout layout;
    uint32_t slots[MAX_WMMA_WORDS], count;
};

const char *prepare_wmma_move(struct arena *arena, struct step *step)
{
    const struct decoded *decoded = step->decoded;
    const struct argument *fragment =
        argument_of(decoded, decoded->action == ACTION_wmma_load ? ROLE_result : ROLE_value);
    struct wmma_plan *plan = arena_alloc(arena, sizeof *plan);
    *plan = (struct wmma_plan){.layout = wmma_layout_of(decoded->signature)};
    for (uint32_t i = 0; i < fragment->count; i++)
        for (unsigned word = 0; word < (plan->layout.bits == 64 ? 2 : 1); word++)
            plan->slots[plan->count++] = slots_of(step, fragment)->terms[i] + word;
    step->plan = plan;
    return NULL;
}

struct lines {
    struct range whole;
    uint64_t pitch;
};

/* The ISA asks for more alignment, but CUDA's guide for only this, and kernels rely on it. */
enum { LINE_ALIGN = 16 };

static bool reach_lines(struct issue *issue, struct lines *lines)
{
    const struct wmma_layout *layout = &((const struct wmma_plan *)issue->step->plan)->layout;
    unsigned lane = first_lane(issue->lanes);
    uint32_t align = layout->line_bytes < LINE_ALIGN ? layout->line_bytes : LINE_ALIGN;
    uint64_t bits = role_at(issue, ROLE_stride) ? uniform_value(issue, ROLE_stride) * layout->bits
                                                : layout->line_bytes * 8;
    if (bits % (8 * align)) {
        say(fault_lanes(issue, RULE_MISALIGNED_ADDRESS, issue->lanes, LAUNCH_MISALIGNED),
            "in the warp of %s, the stride of %llu elements is not a multiple of %u bytes",
            lane_text(issue, lane), (unsigned long long)(bits / layout->bits), align);
        return false;
    }
    lines->pitch = bits / 8;
    uniform_value(issue, ROLE_address);
    uint64_t size = (layout->lines - 1) * lines->pitch + layout->line_bytes;
    if (!reach_role(issue, ROLE_address, lane, size, align, &lines->whole))
        return false;
    if (lines->whole.owner || lines->whole.object->space == SPACE_global)
        return true;
    say(fault_lanes(issue, RULE_ADDRESS_SPACE, issue->lanes, LAUNCH_STRAY_ACCESS),
        "%s gives %s the address of %s, which is neither global nor shared", lane_text(issue, lane),
        mnemonic_of(issue->step), lines->whole.object->name);
    return false;
}

static void observe_lines(const struct issue *issue, const struct wmma_layout *layout,
                          const struct lines *lines, enum access access)
{
    struct async async = begin_together(issue);
    for (unsigned i = 0; i < layout->lines; i++) {
        struct range line = part_of(&lines->whole, i * lines->pitch, layout->line_bytes);
        observe_range(&async, &line, access);
    }
    end_together(&async);
}

static void read_words(struct lanes *words, const struct wmma_layout *layout, const uint8_t *from,
                       uint64_t pitch)
{
    uint8_t packed[MAX_WMMA_BYTES];
    for (unsigned i = 0; i < layout->lines; i++)
        memcpy(packed + i * layout->line_bytes, from + i * pitch, layout->line_bytes);
    deal_lines(layout, packed, words);
}

static void write_words(uint8_t *to, uint64_t pitch, const struct wmma_layout *layout,
                        const struct lanes *words)
{
    uint8_t packed[MAX_WMMA_BYTES];
    collect_lines(layout, packed, words);
    for (unsigned i = 0; i < layout->lines; i++)
        memcpy(to + i * pitch, packed + i * layout->line_bytes, layout->line_bytes);
}

void perform_wmma_load(struct issue *issue)
{
    const struct wmma_plan *plan = issue->step->plan;
    const struct wmma_layout *layout = &plan->layout;
    struct lanes words[MAX_WMMA_WORDS];
    struct lines lines;
    if (!has_all_lanes(issue) || !reach_lines(issue, &lines))
        return;
    read_words(words, layout, lines.whole.bytes, lines.pitch);
    for (uint32_t i = 0; i < plan->count; i++)
        *slot_at(issue, plan->slots[i]) = words[i % layout->words];
    if (!issue->worker->sanitizes)
        return;
    observe_lines(issue, layout, &lines, ACCESS_READ);
    bool is_set = true;
    for (unsigned i = 0; lines.whole.set && i < layout->lines; i++)
        is_set &= is_all_set(lines.whole.set + i * lines.pitch, layout->line_bytes);
    if (!is_set) {
        read_words(words, layout, lines.whole.set, lines.pitch);
        invert_words(words, layout->words);
    }
    for (uint32_t i = 0; i < plan->count; i++)
        settle_word(issue, plan->slots[i], is_set ? NULL : &words[i % layout->words],
                    loaded_here(issue));
}

static void store_set_bits(const struct issue *issue, const struct lines *lines)
{
    const struct wmma_plan *plan = issue->step->plan;
    struct lanes words[MAX_WMMA_WORDS] = {0};
    struct unset_origin origin;
    uint32_t lanes = unset_lanes(issue, role_at(issue, ROLE_value), &origin);
    if (lanes && !lines->whole.owner)
        report_unset(issue, lanes, origin, USE_STORED);
    else if (lanes)
        for (uint32_t i = 0; i < plan->count; i++)
            words[i] = unset_word(issue, plan->slots[i], &origin);
    invert_words(words, plan->count);
    if (lines->whole.set)
        write_words(lines->whole.set, lines->pitch, &plan->layout, words);
}

void perform_wmma_store(struct issue *issue)
{
    const struct wmma_plan *plan = issue->step->plan;
    struct lanes words[MAX_WMMA_WORDS];
    struct lines lines;
    if (!has_all_lanes(issue) || !reach_lines(issue, &lines))
        return;
    if (issue->worker->sanitizes) {
        observe_lines(issue, &plan->layout, &lines, ACCESS_WRITE);
        store_set_bits(issue, &lines);
    }
    for (uint32_t i = 0; i < plan->count; i++)
        words[i] = *slot_at(issue, plan->slots[i]);
    write_words(lines.whole.bytes, lines.pitch, &plan->layout, words);
}
