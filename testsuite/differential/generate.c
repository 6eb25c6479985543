/* usage: generate SEED COUNT SINCE [OPCODE]...
 * Prints the table's vocabulary and then random statements that the table calls valid, each with
 * its oldest version, which is at least SINCE, and its targets. compare.py edits them and asks
 * ptxas. */
#include "base/buffer.h"
#include "isa/resolve.h"

#include <stdio.h>
#include <stdlib.h>

struct generator {
    struct arena arena;
    struct buffer text;
    unsigned short seed[3];
    unsigned next_register, since;
};

static unsigned pick(struct generator *generator, unsigned count)
{
    return (unsigned)nrand48(generator->seed) % count;
}

static void write_register(struct generator *generator, enum type type)
{
    unsigned number = generator->next_register++;
    if (type == TYPE_pred)
        buffer_printf(&generator->text, "%%p%u", number);
    else
        buffer_printf(&generator->text, "%%%s_%u", type_name(type) + 1, number);
}

static enum type pick_register_type(struct generator *generator, const struct operand_spec *spec)
{
    enum type plain = type_of_class(CLASS_BITS, type_bits(spec->type));
    enum type other = (enum type)(TYPE_pred + pick(generator, TYPE_f64));
    if (spec->registers >> other & 1)
        return other;
    return plain ? plain : spec->type == TYPE_pred ? TYPE_pred : TYPE_b32;
}

static void write_immediate(struct generator *generator, const struct operand_spec *spec)
{
    if (type_class(spec->type) == CLASS_FLOAT) {
        buffer_puts(&generator->text, spec->type == TYPE_f32 ? "0f3F800000" : "1.5");
        return;
    }
    struct value_range range = {0, 40};
    if (spec->range_count)
        range = spec->ranges[pick(generator, spec->range_count)];
    int64_t values[] = {range.low, range.high, range.low / 2 + range.high / 2 + range.low % 2};
    int64_t value = values[pick(generator, COUNT_OF(values))];
    buffer_printf(&generator->text, "%lld",
                  (long long)(value - (spec->step ? value % spec->step : 0)));
}

static void write_address(struct generator *generator, const struct operand_spec *spec)
{
    buffer_putc(&generator->text, '[');
    if (spec->space > SPACE_sreg && !pick(generator, 4))
        buffer_printf(&generator->text, "%cvar", space_name(spec->space)[1]);
    else if (spec->type || (spec->space == SPACE_shared && pick(generator, 2)))
        write_register(generator, TYPE_b32);
    else
        write_register(generator, TYPE_b64);
    buffer_puts(&generator->text, pick(generator, 4) ? "]" : "+32]");
}

static void write_value(struct generator *generator, const struct operand_spec *spec)
{
    enum type type = pick_register_type(generator, spec);
    if (spec->count) {
        for (unsigned i = 0; i < spec->count; i++) {
            buffer_puts(&generator->text, i ? ", " : "{");
            write_register(generator, type);
        }
        buffer_putc(&generator->text, '}');
    } else if (spec->kind == SPEC_IMMEDIATE || (spec->kind == SPEC_VALUE && !pick(generator, 6))) {
        write_immediate(generator, spec);
    } else {
        write_register(generator, type);
    }
}

static void write_operands(struct generator *generator, const struct operand_spec *specs,
                           unsigned count, const char *separator)
{
    for (const struct operand_spec *spec = specs; spec < specs + count; spec++) {
        buffer_puts(&generator->text, spec > specs ? separator : "");
        if (spec->kind == SPEC_PAIR) {
            write_operands(generator, spec->items, spec->count, "|");
        } else if (spec->kind == SPEC_TUPLE) {
            buffer_putc(&generator->text, '[');
            write_register(generator, spec->items->type == TYPE_u32 ? TYPE_b32 : TYPE_b64);
            buffer_puts(&generator->text, spec->count > 1 ? ", " : "");
            write_operands(generator, spec->items + 1, spec->count - 1U, ", ");
            buffer_putc(&generator->text, ']');
        } else if (spec->kind == SPEC_ADDRESS) {
            write_address(generator, spec);
        } else if (spec->kind == SPEC_HANDLE) {
            write_register(generator, TYPE_b64);
        } else if (spec->kind >= SPEC_LABEL) {
            buffer_puts(&generator->text, "done");
        } else {
            write_value(generator, spec);
        }
    }
}

static const struct signature *pick_signature(struct generator *generator, const struct form *form)
{
    struct match match = {.form = form};
    unsigned sparseness = 2 + pick(generator, 3);
    for (unsigned i = 0; i < form->slots.count; i++) {
        const struct slot *slot = form_slot(form, i);
        if (!slot->optional || !pick(generator, sparseness))
            match.filled[i] = table_lists[slot->words.first + pick(generator, slot->words.count)];
    }
    struct mnemonic mnemonic = match_mnemonic(&match);
    const struct signature *chosen = NULL;
    unsigned seen = 0;
    for (const struct signature *signature =
             resolve_mnemonic(&generator->arena, &mnemonic, &(struct platform){0});
         signature; signature = signature->next)
        if (signature->available && !pick(generator, ++seen))
            chosen = signature;
    return chosen;
}

static bool print_statement(struct generator *generator, const struct form *form)
{
    enum { TRIES = 200 }; /* few random fillings of a form with many clauses are legal */
    const struct signature *signature = NULL;
    arena_reset(&generator->arena);
    for (int i = 0; i < TRIES && !signature; i++)
        signature = pick_signature(generator, form);
    if (!signature || signature->gate.version < generator->since)
        return false;
    generator->text.length = generator->next_register = 0;
    write_operands(generator, signature->operands, signature->operand_count, ", ");
    printf("%u\t%llu\t%s\t%s\n", signature->gate.version,
           (unsigned long long)signature->gate.excluded, signature->mnemonic,
           buffer_string(&generator->text));
    return true;
}

static void print_vocabulary(void)
{
    for (unsigned version = 0; version <= NEWEST_VERSION; version++)
        if (version_exists(version))
            printf("%u ", version);
    putchar('\n');
    for (size_t i = 0; i < TARGET_COUNT; i++)
        printf("%s:%u ", targets[i].name, targets[i].version);
    putchar('\n');
    for (enum modifier word = 1; word < MOD_COUNT; word++)
        printf("%s ", modifier_name(word));
    putchar('\n');
}

/* Half the time every form is as likely, and half the time every opcode. */
static const struct form *pick_form(struct generator *generator, const bool wanted[OP_COUNT])
{
    bool by_form = pick(generator, 2);
    for (;;) {
        enum opcode opcode =
            by_form
                ? table_forms[pick(generator, (unsigned)(forms_end(OP_COUNT - 1) - table_forms))]
                      .opcode
                : 1 + pick(generator, OP_COUNT - 1);
        if (wanted[opcode])
            return forms_begin(opcode) + pick(generator, table_opcodes[opcode].forms.count);
    }
}

int main(int argc, char **argv)
{
    static struct job job;
    static struct generator generator = {.arena.job = &job, .text.job = &job};
    static bool wanted[OP_COUNT];
    if (argc < 4 || setjmp(job.escape) != 0)
        return EXIT_FAILURE;
    unsigned long seed = strtoul(argv[1], NULL, 10);
    generator.seed[1] = (unsigned short)seed;
    generator.seed[2] = (unsigned short)(seed >> 16);
    generator.since = (unsigned)strtoul(argv[3], NULL, 10);
    memset(wanted, argc == 4, sizeof wanted);
    for (int i = 4; i < argc; i++) {
        enum opcode opcode = opcode_find(argv[i], strlen(argv[i]));
        if (!opcode) {
            fprintf(stderr, "generate: no opcode is called '%s'\n", argv[i]);
            return EXIT_FAILURE;
        }
        wanted[opcode] = true;
    }
    print_vocabulary();
    enum { PATIENCE = 10000 }; /* the opcodes may have no form that is new enough */
    long left = strtol(argv[2], NULL, 10);
    for (int misses = 0; left > 0 && misses < PATIENCE; misses++) {
        if (print_statement(&generator, pick_form(&generator, wanted))) {
            left--;
            misses = 0;
        }
    }
    job_release(&job);
    return EXIT_SUCCESS;
}
