/* usage: compile-table HEADER SOURCE COMMON.isa FAMILY.isa... */
#include "isa/compiler/compiler.h"

#include <stdlib.h>

static void read_files(struct compiler *compiler, char **paths, int count)
{
    compiler->sets.count = compiler->tokens.definitions.count = 0;
    compiler->lists.count = compiler->expressions.count = compiler->slots.count = 0;
    compiler->operands.count = compiler->forms.count = 0;
    compiler->clauses.count = compiler->table_clauses.count = 0;
    compiler->text.length = 0;
    add_text(compiler, "");
    *VECTOR_PUSH(compiler->job, compiler->expressions) = (struct expression){0};

    uint32_t common_sets = 0, common_definitions = 0;
    for (int i = 0; i < count; i++) {
        compiler->sets.count = common_sets;
        compiler->tokens.definitions.count = common_definitions;
        tokens_load(&compiler->tokens, paths[i]);
        read_statements(compiler);
        if (i == 0) {
            common_sets = compiler->sets.count;
            common_definitions = compiler->tokens.definitions.count;
        }
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_after(struct vocabulary *vocabulary, uint32_t kept)
{
    if (vocabulary->words.count > kept)
        qsort(vocabulary->words.items + kept, vocabulary->words.count - kept, sizeof(char *),
              by_name);
}

static void compile(struct compiler *compiler, char **paths, int count)
{
    for (enum type type = TYPE_pred; type < TYPE_COUNT; type++)
        word_add(compiler, &compiler->modifiers, type_name(type));
    read_files(compiler, paths, count);
    sort_after(&compiler->modifiers, TYPE_COUNT - 1);
    sort_after(&compiler->opcodes, 0);
    sort_after(&compiler->checks, 0);

    compiler->is_second_pass = true;
    compiler->modifier_info = job_zalloc(compiler->job, compiler->modifiers.words.count + 1,
                                         sizeof *compiler->modifier_info);
    compiler->order_classes = 1;
    for (enum type type = TYPE_pred; type < TYPE_COUNT; type++)
        compiler->modifier_info[type].order_class = 1;
    read_files(compiler, paths, count);
}

int main(int argc, char **argv)
{
    static struct job job;
    static struct compiler compiler = {.job = &job, .tokens.arena.job = &job, .text.job = &job};
    if (setjmp(job.escape) != 0 || argc < 4) {
        fprintf(stderr, "compile-table: %s\n", job.failure ? job.reason : "too few arguments");
        return EXIT_FAILURE;
    }
    compile(&compiler, argv + 3, argc - 3);
    FILE *header = fopen(argv[1], "w"), *source = fopen(argv[2], "w");
    if (header && source) {
        write_header(&compiler, header);
        write_tables(&compiler, source);
        if (!fclose(header) && !fclose(source))
            return EXIT_SUCCESS;
    }
    perror("compile-table");
    return EXIT_FAILURE;
}
