/* The limits on parameters, constant data and static shared memory. */
#include "base/limits.h"
#include "check/module/module.h"

#include <stdlib.h>

enum {
    KIB = 1024,
    OLD_PARAMETER_BYTES = 256,
    SMALL_PARAMETER_BYTES = 4352,
    LARGE_PARAMETER_BYTES = 32764,
    CONSTANT_BYTES = 64 * KIB,
    SHARED_BYTES = 48 * KIB,
};

/* A function, or a variable in .shared. */
struct use_node {
    const struct entry *function;
    uint64_t size, align;
    uint32_t first_edge, edge_count;
    uint32_t visitor; /* the last kernel that reached it */
};

/* The end of an object placed after `used` bytes, or UINT64_MAX. */
static uint64_t place_after(uint64_t used, uint64_t size, uint64_t align)
{
    uint64_t padding = align > 1 ? (align - used % align) % align : 0;
    if (__builtin_add_overflow(used, padding, &used) || __builtin_add_overflow(used, size, &used))
        return UINT64_MAX;
    return used;
}

static uint64_t place_parameter(uint64_t used, const struct symbol *parameter)
{
    if (type_class(parameter->type) == CLASS_OPAQUE)
        return used;
    uint64_t natural = element_size(parameter->declaration);
    return place_after(used, parameter->size,
                       parameter->align > natural ? parameter->align : natural);
}

void check_parameter_size(struct checker *checker, const struct function *kernel)
{
    uint64_t used = 0;
    for (uint32_t i = 0; i < checker->body.declared.count; i++) {
        const struct symbol *symbol = &checker->body.declared.items[i]->symbol;
        if (symbol->origin == ORIGIN_PARAMETER && symbol->kind == SYMBOL_VARIABLE)
            used = place_parameter(used, symbol);
    }
    int most = version_before(checker, 15) ? OLD_PARAMETER_BYTES : LARGE_PARAMETER_BYTES;
    if (used > (uint64_t)most) {
        struct diagnostic *diagnostic =
            report(checker->unit, RULE_SIZE_LIMIT, kernel->name_span,
                   "the parameters of '%s' take %llu bytes, but the limit is %d",
                   spell(checker, kernel->name), (unsigned long long)used, most);
        add_help(checker->unit, diagnostic, "put the data in global memory, and pass a pointer");
    } else if (used > SMALL_PARAMETER_BYTES) {
        require(checker, 81, 70, kernel->name_span, "more than 4352 bytes of parameters");
    }
}

/* ptxas lays constants out from the most aligned to the least. */
void add_constant_data(struct checker *checker, const struct symbol *variable)
{
    uint64_t *group = &checker->constant_bytes[__builtin_ctzll(variable->align)];
    *group = place_after(*group, variable->size, variable->align);
    uint64_t used = 0;
    for (unsigned shift = COUNT_OF(checker->constant_bytes); shift--;)
        if (checker->constant_bytes[shift])
            used = place_after(used, checker->constant_bytes[shift], UINT64_C(1) << shift);
    if (used <= CONSTANT_BYTES || checker->has_too_many_constants)
        return;
    checker->has_too_many_constants = true;
    struct diagnostic *diagnostic =
        report(checker->unit, RULE_SIZE_LIMIT, variable->span,
               "'%s' brings the module's .const data to %llu bytes, but the limit is %d",
               spell(checker, variable->name), (unsigned long long)used, CONSTANT_BYTES);
    add_help(checker->unit, diagnostic,
             "move a large table to .global, and read it with ld.global.nc");
}

void add_use_node(struct checker *checker, struct entry *entry)
{
    const struct symbol *symbol = &entry->symbol;
    *VECTOR_PUSH(checker->unit->job, checker->uses.nodes) =
        (struct use_node){.function = symbol->kind == SYMBOL_FUNCTION ? entry : NULL,
                          .size = symbol->size,
                          .align = symbol->align};
    entry->node = checker->uses.nodes.count;
}

void add_use(struct checker *checker, const struct entry *used)
{
    struct use_graph *graph = &checker->uses;
    if (!used->node)
        return;
    struct use_node *user = &graph->nodes.items[checker->body.entry->node - 1];
    if (user->first_edge + user->edge_count != graph->edges.count) {
        user->first_edge = graph->edges.count;
        user->edge_count = 0;
    }
    user->edge_count++;
    *VECTOR_PUSH(checker->unit->job, graph->edges) = used->node - 1;
}

/* Only an architecture-specific target gives a kernel all of its GPU's shared memory. */
static uint64_t shared_limit_of(const struct target *target)
{
    if (target && target->suffix != 'a')
        return SHARED_BYTES;
    return target && target->number >= 120 ? 99 * KIB : 227 * KIB;
}

static uint64_t shared_limit(const struct checker *checker)
{
    const struct check_options *options = &checker->options;
    uint64_t limit =
        shared_limit_of(options->arch ? options->arch : checker->types.platform.target);
    for (const struct target *arch = NULL; (arch = next_arch(options, arch));)
        limit = shared_limit_of(arch) < limit ? shared_limit_of(arch) : limit;
    return limit;
}

static int by_number(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

struct reach {
    uint32_t *nodes; /* has room for all of them */
    uint64_t steps;
};

/* The bytes that a kernel and all it calls use, laid out in the order of their declarations. */
static uint64_t shared_bytes(struct use_graph *graph, uint32_t kernel, struct reach *reach)
{
    uint32_t count = 0, variables = 0;
    reach->nodes[count++] = kernel;
    graph->nodes.items[kernel].visitor = kernel + 1;
    for (uint32_t i = 0; i < count; i++) {
        const struct use_node *node = &graph->nodes.items[reach->nodes[i]];
        if (node->size)
            reach->nodes[variables++] = reach->nodes[i];
        reach->steps += node->edge_count;
        for (uint32_t edge = 0; edge < node->edge_count; edge++) {
            uint32_t next = graph->edges.items[node->first_edge + edge];
            if (graph->nodes.items[next].visitor != kernel + 1)
                reach->nodes[count++] = next;
            graph->nodes.items[next].visitor = kernel + 1;
        }
    }
    qsort(reach->nodes, variables, sizeof *reach->nodes, by_number);
    uint64_t used = 0;
    for (uint32_t i = 0; i < variables; i++) {
        const struct use_node *variable = &graph->nodes.items[reach->nodes[i]];
        used = place_after(used, variable->size, variable->align);
    }
    return used;
}

void check_shared_memory(struct checker *checker)
{
    struct unit *unit = checker->unit;
    struct use_graph *graph = &checker->uses;
    unsigned long long limit = shared_limit(checker), all = 0;
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        all = place_after(all, graph->nodes.items[i].size, graph->nodes.items[i].align);
    if (all <= limit || checker->options.is_relocatable || checker->needs_linker)
        return;
    struct reach reach = {ARENA_ARRAY(&unit->arena, uint32_t, graph->nodes.count), 0};
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        const struct entry *kernel = graph->nodes.items[i].function;
        unsigned long long used =
            kernel && kernel->symbol.function->is_kernel ? shared_bytes(graph, i, &reach) : 0;
        if (kernel && reach.steps > MAX_CALL_STEPS)
            unit_refuse(unit, kernel->symbol.span.begin,
                        "the number of calls followed to add up shared memory", MAX_CALL_STEPS);
        if (!kernel || used <= limit)
            continue;
        struct diagnostic *diagnostic =
            report(unit, RULE_SIZE_LIMIT, kernel->symbol.span,
                   "'%s' uses %llu bytes of static shared memory, but the limit is %llu",
                   spell(checker, kernel->symbol.name), used, limit);
        add_help(unit, diagnostic,
                 "declare '.extern .shared .align 16 .b8 name[];', and give its size at launch");
    }
}
