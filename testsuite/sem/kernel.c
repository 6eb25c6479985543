#include "testsuite/sem/kernel.h"

#include "testsuite/sem/samples.h"

void write_module_header(const struct platform *platform, struct buffer *text)
{
    buffer_printf(text, ".version %u.%u\n.target %s\n.address_size 64\n", platform->version / 10,
                  platform->version % 10, platform->target->name);
}

static void begin_kernel(struct buffer *text)
{
    buffer_puts(text, ".visible .entry batch(.param .u64 values)\n{\n"
                      ".reg .b32 %w<4>;\n.reg .u64 %at;\n");
    declare_case_registers(text);
    buffer_printf(text,
                  "ld.param.u64 %%at, [values];\ncvta.to.global.u64 %%at, %%at;\n"
                  "mov.u32 %%w0, %%ctaid.x;\nmad.wide.u32 %%at, %%w0, %zu, %%at;\n"
                  "mov.u32 %%w0, %%tid.x;\nmad.wide.u32 %%at, %%w0, 4, %%at;\n",
                  sizeof(struct warp_values));
}

static const char *words_for(unsigned bits)
{
    return bits == 128 ? "{%w0, %w1, %w2, %w3}" : bits == 64 ? "{%w0, %w1}" : "%w0";
}

static void load(const struct term *term, unsigned input, struct buffer *text)
{
    unsigned bits = type_bits(term->type), number = FIRST_INPUT_REGISTER + input;
    for (unsigned word = 0; word < words_of(term->type); word++)
        buffer_printf(text, "ld.global.b32 %%w%u, [%%at+%zu];\n", word,
                      offsetof(struct warp_values, in) +
                          (input * MAX_WORDS + word) * sizeof(struct lanes));
    if (term->kind == TERM_CARRY)
        buffer_puts(text, "add.cc.u32 %w0, %w0, 0xffffffff;\n");
    else if (bits == 1)
        buffer_printf(text, "setp.ne.u32 %%b1_%u, %%w0, 0;\n", number);
    else if (bits < 32)
        buffer_printf(text, "cvt.u%u.u32 %%b%u_%u, %%w0;\n", bits, bits, number);
    else
        buffer_printf(text, "mov.b%u %%b%u_%u, %s;\n", bits, bits, number, words_for(bits));
}

static void store(const struct term *term, unsigned output, struct buffer *text)
{
    unsigned bits = type_bits(term->type);
    if (term->kind == TERM_CARRY)
        buffer_puts(text, "addc.u32 %w0, 0, 0;\n");
    else if (bits == 1)
        buffer_printf(text, "selp.u32 %%w0, 1, 0, %%b1_%u;\n", output);
    else if (bits < 32)
        buffer_printf(text, "cvt.u32.u%u %%w0, %%b%u_%u;\n", bits, bits, output);
    else
        buffer_printf(text, "mov.b%u %s, %%b%u_%u;\n", bits, words_for(bits), bits, output);
    for (unsigned word = 0; word < words_of(term->type); word++)
        buffer_printf(text, "st.global.b32 [%%at+%zu], %%w%u;\n",
                      offsetof(struct warp_values, out) +
                          (output * MAX_WORDS + word) * sizeof(struct lanes),
                      word);
}

void write_batch(const struct statement_case *cases, uint32_t count, struct buffer *text)
{
    begin_kernel(text);
    for (const struct statement_case *next = cases; next < cases + count; next++) {
        for (unsigned i = 0; i < next->decoded.input_count; i++)
            load(&next->decoded.inputs[i], i, text);
        buffer_printf(text, "%s\n", next->text);
        for (unsigned i = 0; i < next->decoded.output_count; i++)
            store(&next->decoded.outputs[i], i, text);
        buffer_printf(text, "add.u64 %%at, %%at, %zu;\n", BATCH_WARPS * sizeof(struct warp_values));
    }
    buffer_puts(text, "ret;\n}\n");
}

/* Each lane's cell of 8 bytes is in the room for the last output. */
void write_atomic(const char *operation, enum type type, struct buffer *text)
{
    const struct term term = {.kind = TERM_REGISTER, .type = type};
    unsigned bits = type_bits(type), first = FIRST_INPUT_REGISTER;
    begin_kernel(text);
    buffer_printf(
        text,
        ".reg .u64 %%cell;\nmad.wide.u32 %%cell, %%w0, 4, %%at;\nadd.u64 %%cell, %%cell, %zu;\n",
        offsetof(struct warp_values, out[MAX_OUTPUTS - 1]));
    for (unsigned i = 0; i < 3; i++)
        load(&term, i, text);
    buffer_printf(text, "st.global.b%u [%%cell], %%b%u_%u;\n", bits, bits, first);
    buffer_printf(text, "atom.global%s%s %%b%u_1, [%%cell], %%b%u_%u", operation, type_name(type),
                  bits, bits, first + 1);
    if (!strcmp(operation, ".cas"))
        buffer_printf(text, ", %%b%u_%u", bits, first + 2);
    buffer_printf(text, ";\nld.global.b%u %%b%u_0, [%%cell];\n", bits, bits);
    store(&term, 0, text);
    buffer_puts(text, "ret;\n}\n");
}
