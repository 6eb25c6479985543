/* Seeded tests of the rules about reading before writing. Given files, the deletion test also
 * runs on those. */
#include "lint/lint.h"
#include "testsuite/unit/harness.h"

#include <stdio.h>

#define HEADER ".version 8.0\n.target sm_90\n.address_size 64\n.global .b32 out;\n"

enum { KERNELS = 60, KERNEL_LENGTH = 40, MAX_DEPTH = 3, DELETIONS_PER_FILE = 8 };

static char **paths;

static unsigned below(uint64_t *seed, unsigned limit)
{
    return (unsigned)(test_random(seed) % limit);
}

static bool is_about_unset(enum rule rule)
{
    return rule == RULE_UNDEFINED_PREDICATE || rule == RULE_UNDEFINED_REGISTER ||
           rule == RULE_MAYBE_UNDEFINED_PREDICATE || rule == RULE_MAYBE_UNDEFINED_REGISTER;
}

/* How many such warnings a text draws. It has its own job, because there are thousands. */
static unsigned count_findings(const char *text, size_t length, bool all)
{
    struct job *job = job_zalloc(test_job(), 1, sizeof *job);
    struct rule_settings settings = {.all = all, .max_shown = UINT32_MAX};
    if (setjmp(job->escape) != 0)
        job_abort(test_job(), job->failure, "%s", job->reason);
    struct unit *unit = unit_new(job, "test.ptx", &settings);
    source_copy(&unit->source, text, length);
    lint_source(unit, &(struct check_options){0}, NULL);
    CU_ASSERT_EQUAL(unit->diagnostics.errors, 0);
    unsigned count = 0;
    for (uint32_t i = 0; i < unit->diagnostics.shown.count; i++)
        count += is_about_unset(unit->diagnostics.shown.items[i]->rule);
    job_release(job);
    return count;
}

/* Writes correct kernels of nested branches and loops. `known` lists the registers in scope. */
struct author {
    struct buffer text;
    uint64_t *seed;
    unsigned next, known[4 * KERNEL_LENGTH], known_count;
};

static unsigned any_register(struct author *author)
{
    return author->known[below(author->seed, author->known_count)];
}

static void write_statements(struct author *author, unsigned depth)
{
    struct buffer *text = &author->text;
    unsigned known_before = author->known_count;
    while (author->next < KERNEL_LENGTH && (!depth || below(author->seed, 5))) {
        unsigned n = author->next++, a = any_register(author), b = any_register(author);
        unsigned kind = below(author->seed, depth < MAX_DEPTH ? 6 : 4);
        buffer_printf(text, "setp.lt.u32 %%p%u, %%r%u, %u;\n", n, a, n + 1);
        if (kind == 0)
            buffer_printf(text, "@%%p%u ld.global.b32 %%r%u, [out];\n@%%p%u st.b32 [out], %%r%u;\n",
                          n, n, n, n);
        else if (kind == 1)
            buffer_printf(text, "@%%p%u mov.b32 %%r%u, 1;\n@!%%p%u mov.b32 %%r%u, 2;\n", n, n, n,
                          n);
        else if (kind <= 3)
            buffer_printf(text, "add.u32 %%r%u, %%r%u, %%r%u;\n@!%%p%u st.b32 [out], %%r%u;\n", n,
                          a, b, n, any_register(author));
        if (kind >= 1 && kind <= 3)
            author->known[author->known_count++] = n;
        if (kind < 4)
            continue;
        buffer_printf(text, kind == 4 ? "@%%p%u bra L%u;\n" : "L%u:\n", n, n);
        write_statements(author, depth + 1);
        buffer_printf(text, kind == 4 ? "L%u:\n" : "@%%p%u bra L%u;\n", n, n);
    }
    author->known_count = known_before;
}

static const char *correct_kernel(uint64_t *seed)
{
    struct author author = {.text = {.job = test_job()}, .seed = seed, .next = 1, .known_count = 1};
    buffer_puts(&author.text, HEADER ".entry k()\n{\n.reg .pred %p<99>;\n.reg .b32 %r<99>;\n"
                                     "mov.u32 %r0, %tid.x;\n");
    write_statements(&author, 0);
    buffer_puts(&author.text, "ret;\n}\n");
    return buffer_string(&author.text);
}

/* What the AST alone says of a register, so that the engine does not choose its own cases. */
struct tally {
    unsigned writes;
    struct span write;
    bool is_needed; /* as a guard, or by a store */
};

static void tally_operands(struct tally *tallies, const struct statement *statement,
                           const struct operand *operands, uint32_t count)
{
    const struct signature *signature = statement->instruction.signature;
    for (const struct operand *operand = operands; operand < operands + count; operand++) {
        struct tally *tally = &tallies[operand->binding];
        if (operand_has_items(operand)) {
            tally_operands(tallies, statement, operand->items, operand->count);
        } else if (operand->access & ACCESS_WRITE) {
            tally->writes++;
            tally->write = statement->span;
        } else if (signature->opcode == OP_st && signature->spaces[0] != SPACE_param) {
            tally->is_needed = true;
        }
    }
}

struct candidates {
    struct item_listener listener;
    VECTOR(struct span) spans;
};

static void collect_candidates(struct item_listener *listener, struct item *item)
{
    if (item->kind != ITEM_FUNCTION || !item->function->has_body || item->function->has_errors)
        return;
    const struct function *function = item->function;
    struct tally *tallies = job_zalloc(test_job(), function->binding_count, sizeof *tallies);
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const struct statement *statement = &function->statements[i];
        if (statement->kind != STATEMENT_INSTRUCTION)
            continue;
        const struct instruction *instruction = &statement->instruction;
        if (instruction->guard)
            tallies[instruction->guard->binding].is_needed = true;
        tally_operands(tallies, statement, instruction->operands, instruction->operand_count);
    }
    for (uint32_t i = 1; i < function->binding_count; i++)
        if (function->bindings[i].kind == SYMBOL_REGISTER && tallies[i].writes == 1 &&
            tallies[i].is_needed && function->bindings[i].symbol->origin == ORIGIN_BODY)
            *VECTOR_PUSH(test_job(), ((struct candidates *)listener)->spans) = tallies[i].write;
    job_free(test_job(), tallies);
}

struct score {
    unsigned found, deleted;
};

static void delete_definitions(const char *text, uint64_t *seed, struct score *score)
{
    struct candidates candidates = {.listener = {collect_candidates}};
    struct unit *unit = test_unit(text);
    check_source(unit, &(struct check_options){0}, &candidates.listener);
    if (unit->diagnostics.errors || !candidates.spans.count)
        return;
    char *copy = unit->source.text;
    unsigned before = count_findings(copy, unit->source.length, false);
    for (unsigned i = 0; i < DELETIONS_PER_FILE && i < candidates.spans.count; i++) {
        struct span *spans = candidates.spans.items + i;
        unsigned chosen = below(seed, candidates.spans.count - i);
        struct span span = spans[chosen];
        spans[chosen] = spans[0];
        memset(copy + span.begin, ' ', span.end - span.begin);
        score->found += count_findings(copy, unit->source.length, false) > before;
        score->deleted++;
        memcpy(copy + span.begin, text + span.begin, span.end - span.begin);
    }
}

static const char *read_file(const char *path)
{
    struct buffer text = {.job = test_job()};
    FILE *file = fopen(path, "rb");
    if (!file)
        job_abort(test_job(), JOB_LIMIT, "cannot read %s", path);
    for (size_t count; (count = fread(buffer_reserve(&text, BUFSIZ), 1, BUFSIZ, file));)
        text.length += count;
    fclose(file);
    return buffer_string(&text);
}

static void deleted_definitions_are_found(void)
{
    uint64_t seed = 4;
    struct score score = {0};
    for (unsigned i = 0; !*paths && i < KERNELS; i++) {
        const char *kernel = correct_kernel(&seed);
        CU_ASSERT_EQUAL(count_findings(kernel, strlen(kernel), true), 0);
        delete_definitions(kernel, &seed, &score);
    }
    for (char **path = paths; *path; path++)
        delete_definitions(read_file(*path), &seed, &score);
    printf("%u of %u deleted definitions found\n", score.found, score.deleted);
    CU_ASSERT(score.deleted > 0 && 100 * score.found >= 99 * score.deleted);
}

/* A truth table has a bit for each of the 16 settings of four independent predicates. */
static unsigned random_predicates(struct buffer *text, uint16_t *tables, uint64_t *seed)
{
    enum { INPUTS = 4, COUNT = 8 };
    static const char *const operations[] = {"and", "or", "xor"};
    memcpy(tables, (const uint16_t[]){0xAAAA, 0xCCCC, 0xF0F0, 0xFF00}, INPUTS * sizeof *tables);
    buffer_puts(text, HEADER ".func f()\n{\n.reg .pred p<8>;\n.reg .b32 v;\n");
    for (unsigned i = 0; i < INPUTS; i++)
        buffer_printf(text, "elect.sync _|p%u, -1;\n", i);
    for (unsigned i = INPUTS; i < COUNT; i++) {
        unsigned a = below(seed, i), b = below(seed, i), operation = below(seed, 4);
        unsigned results[] = {tables[a] & tables[b], tables[a] | tables[b], tables[a] ^ tables[b],
                              0xFFFFU ^ tables[a]};
        tables[i] = (uint16_t)results[operation];
        if (operation == COUNT_OF(operations))
            buffer_printf(text, "not.pred p%u, p%u;\n", i, a);
        else
            buffer_printf(text, "%s.pred p%u, p%u, p%u;\n", operations[operation], i, a, b);
    }
    return COUNT;
}

static void guards_are_judged_as_their_truth_tables_say(void)
{
    enum { TRIALS = 1500, WRITES = 3 };
    uint64_t seed = 5;
    unsigned wrong = 0, faulty = 0;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        struct buffer text = {.job = test_job()};
        uint16_t tables[8];
        unsigned count = random_predicates(&text, tables, &seed), unset = 0xFFFF;
        for (unsigned i = 0; i <= WRITES; i++) {
            unsigned guard = below(&seed, count), negated = below(&seed, 2);
            unsigned runs = negated ? 0xFFFFU ^ tables[guard] : tables[guard];
            const char *action = i < WRITES ? "mov.b32 v, 1" : "st.global.b32 [out], v";
            if (below(&seed, 2))
                buffer_printf(&text, "@%sp%u %s;\n", negated ? "!" : "", guard, action);
            else
                buffer_printf(&text, "@%sp%u bra L%u;\n%s;\nL%u:\n", negated ? "" : "!", guard, i,
                              action, i);
            unset &= i < WRITES ? ~runs : runs;
        }
        buffer_puts(&text, "}\n");
        faulty += unset != 0;
        wrong += count_findings(text.text, text.length, true) != (unset != 0);
    }
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT(faulty > TRIALS / 4 && faulty < 3 * TRIALS / 4);
}

int main(int argc, char **argv)
{
    static const struct test tests[] = {
        TEST(deleted_definitions_are_found),
        TEST(guards_are_judged_as_their_truth_tables_say),
    };
    paths = argv + (argc > 0);
    return RUN_TESTS("lint", tests);
}
