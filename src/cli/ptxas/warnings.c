/* The warnings of ptxas that follow from the text. Those of its code generator are not here. */
#include "base/text.h"
#include "cli/ptxas/program.h"

#include <stdlib.h>

enum { FEWEST_REGISTERS = 24, MOST_REGISTERS = 255, WARP_THREADS = 32 };

static void promote(struct program *program, enum rule rule, struct span span, const char *text)
{
    add_help(program->unit, report(program->unit, rule, span, "%s", text),
             "ptxas warns of this, and -Werror makes that an error");
}

static const char *spell(const struct program *program, struct name name)
{
    return name_text(&program->unit->names, name);
}

/* Before Turing the fewest were not measured. */
static bool is_register_count(const struct program *program, uint64_t count)
{
    return count <= MOST_REGISTERS && (count >= FEWEST_REGISTERS || program->gpu->number < 75);
}

void promote_option_warnings(const struct program *program)
{
    const char *count = program->request->most_registers;
    uint64_t value = count ? strtoull(count, NULL, 10) : 0;
    if (program->compiles && value && !is_register_count(program, value))
        job_abort(program->places.job, JOB_LIMIT,
                  "--maxrregcount is from %d to %d; -Werror makes that an error", FEWEST_REGISTERS,
                  MOST_REGISTERS);
}

static bool is_known_pragma(const char *quoted)
{
    /* After the manual's come those that only NVIDIA's compilers write. */
    static const char *const prefixes[] = {
        "nounroll\"",    "used_bytes_mask", "enable_smem_spilling",
        "frequency",     "mma_throughput",  "global knob ",
        "func knob ",    "next knob ",      "nvopt",
        "abi_",          "call_",           "retaddr_reg",
        "local_maxnreg", "noPointerTrunc"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(quoted + 1, prefixes[i]))
            return true;
    return false;
}

static void read_target(struct program *program, const struct directive *directive)
{
    for (uint32_t i = 0; i < directive->word_count; i++) {
        const char *name = spell(program, directive->words[i].name);
        const struct target *target = target_find(name, strlen(name));
        if (target)
            program->target = target;
        else if (!strcmp(name, "debug"))
            program->debug.debug_option = directive->words[i].span;
    }
}

static void visit_directive(struct program *program, const struct directive *directive)
{
    struct debug_data *debug = &program->debug;
    switch (directive->kind) {
    case DIRECTIVE_VERSION:
        program->version = (unsigned)(10 * directive->numbers[0] + directive->numbers[1]);
        break;
    case DIRECTIVE_TARGET:
        read_target(program, directive);
        break;
    case DIRECTIVE_FILE:
        debug->has_file = true;
        break;
    case DIRECTIVE_LOC:
        debug->first_loc = debug->first_loc.end ? debug->first_loc : directive->span;
        break;
    case DIRECTIVE_SECTION:
        debug->has_info |= !strcmp(spell(program, directive->label.name), ".debug_info");
        debug->has_abbreviations |= !strcmp(spell(program, directive->label.name), ".debug_abbrev");
        break;
    case DIRECTIVE_PRAGMA:
        for (uint32_t i = 0; program->compiles && i < directive->word_count; i++)
            if (!is_known_pragma(spell(program, directive->words[i].name)))
                promote(program, RULE_BAD_PRAGMA, directive->words[i].span,
                        "ptxas does not know this pragma");
        break;
    case DIRECTIVE_MAXNREG:
    case DIRECTIVE_LOCAL_MAXNREG:
        if (program->compiles && !is_register_count(program, directive->numbers[0]))
            promote(program, RULE_FUNCTION_DIRECTIVE, directive->span,
                    "a thread has from 24 to 255 registers");
        break;
    default:
        break;
    }
}

static bool fits_multiprocessor(const struct target *gpu, uint64_t threads, uint64_t blocks)
{
    static const struct {
        uint8_t number, blocks;
        uint16_t threads;
    } limits[] = {{75, 16, 1024},  {86, 16, 1536},  {87, 16, 1536},  {88, 16, 1536}, {89, 24, 1536},
                  {110, 24, 1536}, {120, 24, 1536}, {121, 24, 1536}, {0, 32, 2048}};
    size_t i = 0;
    while (limits[i].number && limits[i].number != gpu->number)
        i++;
    uint64_t warps = (threads + WARP_THREADS - 1) / WARP_THREADS;
    return blocks <= limits[i].blocks && warps * WARP_THREADS * blocks <= limits[i].threads;
}

static void visit_header(struct program *program, const struct function *function)
{
    const struct directive *size = NULL, *blocks = NULL;
    for (const struct directive *at = function->prototype.directives; at; at = at->next) {
        visit_directive(program, at);
        if (at->kind == DIRECTIVE_MAXNTID || at->kind == DIRECTIVE_REQNTID)
            size = at;
        else if (at->kind == DIRECTIVE_MINNCTAPERSM || at->kind == DIRECTIVE_MAXNCTAPERSM)
            blocks = at;
    }
    if (blocks && !size)
        promote(program, RULE_FUNCTION_DIRECTIVE, blocks->span,
                "this has no effect without .maxntid or .reqntid");
    if (!size || !program->compiles)
        return;
    uint64_t threads = 1;
    for (uint32_t i = 0; i < size->number_count && threads <= UINT16_MAX; i++)
        threads *= size->numbers[i];
    if (!fits_multiprocessor(program->gpu, threads, blocks ? blocks->numbers[0] : 1))
        promote(program, RULE_FUNCTION_DIRECTIVE, (blocks ? blocks : size)->span,
                "this asks for more threads or blocks than a multiprocessor of the GPU holds");
}

static bool has_fast_multicast(const struct target *target)
{
    return !target || (target->suffix && target->number < 120);
}

static void visit_instruction(struct program *program, const struct instruction *instruction)
{
    const struct signature *signature = instruction->signature;
    bool is_copy = signature->opcode == OP_cp;
    if ((signature->opcode == OP_shfl || signature->opcode == OP_vote) &&
        !has_modifier(signature, MOD_sync) &&
        (program->version >= 60 || program->gpu->number >= 70))
        promote(program, RULE_REMOVED_FEATURE, instruction->mnemonic_span,
                "without .sync this is deprecated, and unpredictable from sm_70 on");
    else if (is_copy && !has_fast_multicast(program->target) &&
             !program->request->flags[FLAG_NO_MULTICAST_ADVICE] &&
             (has_modifier(signature, MOD_multicast_cluster) ||
              has_modifier(signature, MOD_multicast_cluster_16b)))
        promote(program, RULE_NEEDS_TARGET, instruction->mnemonic_span,
                "multicast is meant for a target such as sm_90a or sm_100f");
}

static void visit_function(struct program *program, const struct function *function)
{
    visit_header(program, function);
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind == STATEMENT_DIRECTIVE)
            visit_directive(program, statement->directive);
        else if (statement->kind == STATEMENT_INSTRUCTION && statement->instruction.signature)
            visit_instruction(program, &statement->instruction);
    }
}

static void visit_extern(struct program *program, const struct declaration *declaration)
{
    for (const struct variable *variable = declaration->variables; variable;
         variable = variable->next)
        if (!variable->dimension_count || variable->dimensions[0])
            promote(program, RULE_LINKAGE, variable->span,
                    "without -c this .extern becomes a definition");
}

void promote_warnings(struct program *program, const struct item *item)
{
    if (item->kind == ITEM_DIRECTIVE)
        visit_directive(program, item->directive);
    else if (item->kind == ITEM_FUNCTION && !item->function->has_errors)
        visit_function(program, item->function);
    else if (item->kind == ITEM_DECLARATION && item->declaration->linkage == LINKAGE_EXTERN &&
             is_whole_program(program))
        visit_extern(program, item->declaration);
}

void promote_last_warnings(struct program *program)
{
    const struct debug_data *debug = &program->debug;
    if (debug->first_loc.end && !debug->has_file)
        promote(program, RULE_DEBUG_INFO, debug->first_loc, "the module has .loc, but no .file");
    if (program->compiles && debug->debug_option.end &&
        !(debug->has_info && debug->has_abbreviations))
        promote(program, RULE_DEBUG_INFO, debug->debug_option,
                "debugging needs the sections .debug_info and .debug_abbrev");
}
