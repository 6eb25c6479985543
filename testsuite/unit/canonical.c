/* Properties of normalize and diff, on random kernels written out in many ways. */
#include "emit/diff/diff.h"
#include "emit/normalize.h"
#include "testsuite/unit/harness.h"

enum { ROUNDS = 150, LENGTH = 40, REGISTERS = 12, LABELS = 3, MAX_PLACES = 4 };

/* In a pattern R, D and P are registers of 32 and 64 bits and a predicate, L is a label, N a number
 * and [ starts an address. The two mnemonics differ in meaning. */
static const struct pattern {
    const char *mnemonics[2], *operands;
} patterns[] = {
    {{"sub.s32", "sub.sat.s32"}, "R,R,R"},
    {{"min.u32", "min.s32"}, "R,R,N"},
    {{"fma.rn.f32", "fma.rz.f32"}, "R,R,R,R"},
    {{"mul.wide.u32", "mul.wide.s32"}, "D,R,N"},
    {{"setp.lt.s32", "setp.lt.u32"}, "P,R,R"},
    {{"shr.s32", "shr.u32"}, "R,R,N"},
    {{"cvt.s64.s32", "cvt.s64.u32"}, "D,R"},
    {{"ld.global.u8", "ld.global.s8"}, "R,["},
    {{"st.global.v2.b32", "st.shared.v2.b32"}, "[,{R,R}"},
    {{"bra", "bra.uni"}, "L"},
};

struct operation {
    const struct pattern *pattern;
    unsigned variant;
    unsigned guard; /* 0 for none; then each predicate plain and negated */
    unsigned places[MAX_PLACES];
};

struct kernel {
    struct operation operations[LENGTH + 1];
    unsigned count;
};

/* One way of writing a kernel down. */
struct style {
    uint64_t seed;
    unsigned shift;
    const char *prefix;
    struct buffer text;
};

static unsigned pick(uint64_t *seed, size_t count)
{
    return (unsigned)((test_random(seed) >> 32) * count >> 32);
}

static struct operation random_operation(uint64_t *seed)
{
    struct operation operation = {&patterns[pick(seed, COUNT_OF(patterns))], pick(seed, 2), 0, {0}};
    operation.guard = pick(seed, 3) ? 0 : 1 + pick(seed, 2 * REGISTERS);
    for (size_t i = 0; i < MAX_PLACES; i++)
        operation.places[i] = pick(seed, REGISTERS);
    return operation;
}

static struct kernel random_kernel(uint64_t *seed)
{
    struct kernel kernel = {.count = LENGTH};
    for (size_t i = 0; i < LENGTH; i++)
        kernel.operations[i] = random_operation(seed);
    return kernel;
}

static void write_gap(struct style *style)
{
    static const char *const gaps[] = {" ", " ", "\t", "\n  ", " /* ; } */ ", " // note\r\n"};
    buffer_puts(&style->text, gaps[pick(&style->seed, COUNT_OF(gaps))]);
}

static void write_name(struct style *style, char class, unsigned number)
{
    unsigned count = class == 'L' ? LABELS : REGISTERS;
    buffer_printf(&style->text, "%s%c%u", style->prefix, class, (number + style->shift) % count);
}

static void write_place(struct style *style, char class, unsigned number)
{
    if (class == 'N') {
        buffer_printf(&style->text, pick(&style->seed, 2) ? "%u" : "(0x%x + 0)", number);
    } else if (class == '[') {
        buffer_putc(&style->text, '[');
        write_name(style, 'D', number);
        buffer_puts(&style->text, pick(&style->seed, 2) ? "]" : "+0]");
    } else {
        write_name(style, class, number);
    }
}

static void write_operation(struct style *style, const struct operation *operation)
{
    if (operation->guard) {
        buffer_puts(&style->text, operation->guard % 2 ? "@" : "@!");
        write_name(style, 'P', (operation->guard - 1) / 2);
        write_gap(style);
    }
    buffer_puts(&style->text, operation->pattern->mnemonics[operation->variant]);
    const unsigned *place = operation->places;
    for (const char *at = operation->pattern->operands; *at; at++) {
        write_gap(style);
        if (strchr(",{}", *at))
            buffer_putc(&style->text, *at);
        else
            write_place(style, *at, *place++);
    }
    buffer_putc(&style->text, ';');
}

static void write_declarations(struct style *style)
{
    static const char *const types[] = {"b32", "b64", "pred"};
    for (unsigned i = 0; i < COUNT_OF(types); i++) {
        unsigned class = (i + style->shift) % COUNT_OF(types);
        buffer_printf(&style->text, ".reg .%s %s%c<%u>, unused%u;", types[class], style->prefix,
                      "RDP"[class], REGISTERS + style->shift, i);
        write_gap(style);
    }
}

/* It opens by giving each name its own meaning, so no later edit can be a mere renaming. */
static const char *write_kernel(const struct kernel *kernel, uint64_t *seed)
{
    static const char *const prefixes[] = {"%", "$x_", "name"};
    struct style style = {
        test_random(seed), pick(seed, 7), prefixes[pick(seed, 3)], {.job = test_job()}};
    buffer_puts(&style.text, ".version 8.0\n.target sm_80\n.address_size 64\n.entry k() {");
    write_declarations(&style);
    for (const char *class = "RDP"; *class; class ++) {
        for (unsigned i = 0; i < REGISTERS; i++) {
            buffer_printf(&style.text, "mov.%s ",
                          *class == 'R'   ? "b32"
                          : *class == 'D' ? "b64"
                                          : "pred");
            write_name(&style, *class, i);
            buffer_printf(&style.text, ", %u;\n", i);
        }
    }
    for (unsigned i = 0; i < kernel->count; i++) {
        write_operation(&style, &kernel->operations[i]);
        write_gap(&style);
    }
    for (unsigned i = 0; i < LABELS; i++) {
        write_name(&style, 'L', i);
        buffer_printf(&style.text, ": bar.sync %u; bra ", i);
        write_name(&style, 'L', i);
        buffer_puts(&style.text, ";\n");
    }
    buffer_puts(&style.text, "}");
    return buffer_string(&style.text);
}

static const char *normalized(const char *text, struct normalize_options options)
{
    struct buffer out = {.job = test_job()};
    CU_ASSERT_TRUE(normalize_source(test_unit(text), &(struct check_options){0}, &options, &out));
    return buffer_string(&out);
}

static unsigned changed_lines(const char *old_text, const char *new_text)
{
    struct version sides[] = {{.unit = test_unit(old_text)}, {.unit = test_unit(new_text)}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        sides[i].module = check_source_whole(sides[i].unit, &(struct check_options){0});
        CU_ASSERT_EQUAL_FATAL(sides[i].unit->diagnostics.errors, 0);
    }
    struct difference difference = diff_modules(&sides[0], &sides[1], &(struct diff_options){0});
    unsigned count = 0;
    for (uint32_t i = 0; i < difference.hunks.count; i++)
        count += difference.hunks.items[i].old_count + difference.hunks.items[i].new_count;
    return count;
}

static void style_changes_neither_normal_form_nor_diff(void)
{
    for (uint64_t round = 0, seed = 1; round < ROUNDS; round++) {
        struct kernel kernel = random_kernel(&seed);
        const char *first = write_kernel(&kernel, &seed), *second = write_kernel(&kernel, &seed);
        const char *normal = normalized(first, (struct normalize_options){0});
        ASSERT_TEXT(normalized(second, (struct normalize_options){0}), normal);
        CU_ASSERT_EQUAL(changed_lines(first, second), 0);
        CU_ASSERT_EQUAL(changed_lines(first, normal), 0);
    }
}

static void every_option_is_idempotent(void)
{
    for (uint64_t round = 0, seed = 2; round < ROUNDS; round++) {
        struct kernel kernel = random_kernel(&seed);
        struct normalize_options options = {round & 1, round & 2, round & 4};
        const char *text = write_kernel(&kernel, &seed), *once = normalized(text, options);
        ASSERT_TEXT(normalized(once, options), once);
        CU_ASSERT_EQUAL(changed_lines(text, once), 0);
        CU_ASSERT_EQUAL(strstr(once, "// note") != NULL, options.keep_comments);
    }
}

static void change_one_thing(struct operation *operation, uint64_t *seed)
{
    unsigned places = 0;
    for (const char *at = operation->pattern->operands; *at; at++)
        places += !strchr(",{}", *at);
    unsigned *place = &operation->places[pick(seed, places)];
    unsigned kind = pick(seed, 4);
    if (kind == 0) {
        operation->variant ^= 1;
    } else if (kind == 1) {
        operation->guard = (operation->guard + 1 + pick(seed, 2 * REGISTERS)) % (2 * REGISTERS + 1);
    } else if (kind == 2 && operation->pattern == patterns &&
               operation->places[1] != operation->places[2]) {
        unsigned minuend = operation->places[1];
        operation->places[1] = operation->places[2];
        operation->places[2] = minuend;
    } else {
        *place = (*place + 1) % REGISTERS;
    }
}

/* Pairing names is a heuristic, so now and then the diff is longer than it need be. */
static void one_change_always_shows(void)
{
    unsigned longer = 0;
    for (uint64_t round = 0, seed = 3; round < 4 * ROUNDS; round++) {
        struct kernel kernel = random_kernel(&seed);
        const char *before = write_kernel(&kernel, &seed);
        change_one_thing(&kernel.operations[pick(&seed, LENGTH)], &seed);
        unsigned changed = changed_lines(before, write_kernel(&kernel, &seed));
        CU_ASSERT(changed >= 2);
        longer += changed > 2;
    }
    CU_ASSERT(longer <= 4 * ROUNDS / 100);
}

static void one_insertion_is_one_line(void)
{
    for (uint64_t round = 0, seed = 4; round < ROUNDS; round++) {
        struct kernel kernel = random_kernel(&seed);
        const char *before = write_kernel(&kernel, &seed);
        struct operation *at = &kernel.operations[pick(&seed, LENGTH)];
        memmove(at + 1, at, (size_t)(kernel.operations + kernel.count++ - at) * sizeof *at);
        *at = random_operation(&seed);
        CU_ASSERT_EQUAL(changed_lines(before, write_kernel(&kernel, &seed)), 1);
    }
}

int main(void)
{
    static const struct test tests[] = {
        TEST(style_changes_neither_normal_form_nor_diff),
        TEST(every_option_is_idempotent),
        TEST(one_change_always_shows),
        TEST(one_insertion_is_one_line),
    };
    return RUN_TESTS("canonical", tests);
}
