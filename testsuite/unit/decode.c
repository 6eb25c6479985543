#include "sem/decode.h"
#include "check/check.h"
#include "isa/resolve.h"
#include "testsuite/unit/harness.h"

#include <inttypes.h>

struct sample {
    struct unit *unit;
    const struct function *function;
    struct decoded decoded;
    struct buffer text;
};

/* Decodes the last instruction of the statements. */
static struct sample sample_of(const char *statements)
{
    struct buffer source = {.job = test_job()};
    buffer_printf(&source,
                  ".version 9.2\n.target sm_100a\n.address_size 64\n"
                  ".shared .u32 words[8];\n.shared .v2.u32 pairs[8];\n"
                  ".extern .func (.reg .b32 y) f(.param .b32 x, .reg .f32 z);\n"
                  ".entry k() {\n.reg .pred p, q;\n.reg .b16 h;\n.reg .b32 r, s;\n.reg .b64 d;\n"
                  ".reg .v2.b32 v;\n.local .b8 stack[64];\n.param .b32 argument;\n%s\n}\n",
                  statements);
    struct sample sample = {.unit = test_unit(buffer_string(&source)), .text.job = test_job()};
    struct module module = check_source_whole(sample.unit, &(struct check_options){0});
    sample.function = module.items.items[module.items.count - 1].function;
    CU_ASSERT_FALSE_FATAL(sample.function->has_errors);
    decode(&sample.unit->arena, &sample.unit->names, sample.function,
           &sample.function->statements[sample.function->statement_count - 1].instruction,
           &sample.decoded);
    return sample;
}

static void write_term(struct sample *sample, const struct term *term)
{
    struct buffer *text = &sample->text;
    const struct binding *binding = &sample->function->bindings[term->binding];
    buffer_puts(text, term->is_inverted ? "!" : term->is_negated ? "-" : "");
    if (term->kind == TERM_LITERAL) {
        buffer_printf(text, "%#" PRIx64, term->bits);
    } else if (term->kind == TERM_SINK || term->kind == TERM_CARRY) {
        buffer_puts(text, term->kind == TERM_SINK ? "_" : "carry");
    } else {
        buffer_puts(text, term->kind == TERM_SYMBOL ? "&" : "");
        name_append(&sample->unit->names, binding->symbol->name, text);
        if (binding->vector && term->kind != TERM_SYMBOL)
            buffer_printf(text, "#%u", term->element);
        if (term->selector_count)
            buffer_printf(text, "/%u:%0*x", term->selector_bits, term->selector_count,
                          term->selector);
        if (term->offset)
            buffer_printf(text, "%+" PRId64, term->offset);
    }
}

static void write_terms(struct sample *sample, const struct term *terms, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        buffer_puts(&sample->text, i ? "," : "");
        write_term(sample, &terms[i]);
    }
}

/* "load result=r address=[d+4 .global 4/4]", where 4/4 is the size and the alignment. */
static const char *arguments_of(const char *statements)
{
    struct sample sample = sample_of(statements);
    buffer_puts(&sample.text, action_name(sample.decoded.action));
    for (uint32_t i = 0; i < sample.decoded.count; i++) {
        const struct argument *argument = &sample.decoded.arguments[i];
        buffer_printf(&sample.text, " %s=%s", role_name(argument->role),
                      argument->is_address ? "[" : "");
        write_terms(&sample, argument->terms, argument->count);
        if (argument->scale)
            buffer_printf(&sample.text, "*%u", argument->scale);
        if (argument->is_address)
            buffer_printf(&sample.text, " %s%s %u/%u]",
                          argument->is_tensor_memory ? "tensor" : space_name(argument->space),
                          argument->is_cluster_wide ? "::cluster" : "", argument->size,
                          argument->align);
    }
    return buffer_string(&sample.text);
}

static const char *flow_of(const char *statements)
{
    struct sample sample = sample_of(statements);
    write_terms(&sample, sample.decoded.outputs, sample.decoded.output_count);
    buffer_puts(&sample.text, " <- ");
    write_terms(&sample, sample.decoded.inputs, sample.decoded.input_count);
    return buffer_string(&sample.text);
}

static void vectors_pairs_and_selectors_become_terms(void)
{
    ASSERT_TEXT(flow_of("mov.b64 d, v;"), "d <- v#0,v#1");
    ASSERT_TEXT(flow_of("mov.b64 {r, _}, d;"), "r,_ <- d");
    ASSERT_TEXT(flow_of("add.u32 v.y, v.r, s+4;"), "v#1 <- v#0,s+4");
    ASSERT_TEXT(flow_of("mov.u32 r, %tid.z;"), "r <- %tid#2");
    ASSERT_TEXT(flow_of("setp.lt.and.s32 p|q, r, s, !p;"), "p,q <- r,s,!p");
    ASSERT_TEXT(flow_of("vadd4.u32.u32.u32 r.b20, r.b0765, s, s;"), "r/8:20 <- r/8:0765,s,s");
    ASSERT_TEXT(flow_of("vmad.s32.s32.s32 r, -r.h1, s, s;"), "r <- -r/16:1,s,s");
}

static void the_carry_comes_last(void)
{
    ASSERT_TEXT(flow_of("add.cc.u32 r, r, s;"), "r,carry <- r,s");
    ASSERT_TEXT(flow_of("subc.u32 r, r, s;"), "r <- r,s,carry");
}

/* These are the constants in the machine code of ptxas 13.2. */
static void literals_take_the_type_of_their_operand(void)
{
    ASSERT_TEXT(flow_of("add.s16 h, h, -2;"), "h <- h,0xfffe");
    ASSERT_TEXT(flow_of("add.f32 r, r, 1.1;"), "r <- r,0x3f8ccccd");
    ASSERT_TEXT(flow_of("add.f64 d, d, 1.5;"), "d <- d,0x3ff8000000000000");
    ASSERT_TEXT(flow_of("add.f64 d, d, 0f40400000;"), "d <- d,0x40400000");
    ASSERT_TEXT(flow_of("st.v2.b32 [d], {r, 1.1};"), " <- r,0x9999999a");
    ASSERT_TEXT(flow_of("and.pred p, q, 4;"), "p <- q,0x1");
}

static void addresses_know_their_memory(void)
{
    ASSERT_TEXT(arguments_of("ld.global.v2.u32 v, [d+-8];"),
                "load result=v#0,v#1 address=[d-8 .global 8/8]");
    ASSERT_TEXT(arguments_of("st.local.u8 [16], h;"), "store address=[0x10 .local 1/1] value=h");
    ASSERT_TEXT(arguments_of("ld.shared.u32 r, words[s+2];"),
                "load result=r address=[&words+8,s*4 .shared 4/4]");
    ASSERT_TEXT(arguments_of("mov.u32 r, pairs[3];"), "move result=r a=&pairs+12");
    ASSERT_TEXT(arguments_of("tcgen05.shift.cta_group::1.down [r+16];"),
                "tmem_shift address=[r+16 tensor 0/0]");
}

static void a_constant_size_measures_a_copy(void)
{
    ASSERT_TEXT(arguments_of("cp.async.ca.shared.global [r], [d], 8;"),
                "copy destination=[r .shared 8/8] source=[d .global 8/8] size=0x8");
    ASSERT_TEXT(arguments_of("cp.async.ca.shared.global [r], [d], 8, s;"),
                "copy destination=[r .shared 8/8] source=[d .global 0/8] size=0x8 source_size=s");
    ASSERT_TEXT(arguments_of("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                             "[r], [d], s, [words];"),
                "bulk_copy destination=[r .shared::cluster 0/16] source=[d .global 0/16] size=s "
                "mbarrier=[&words .shared::cluster 8/8]");
}

static void roles_do_not_shift_with_optional_operands(void)
{
    ASSERT_TEXT(arguments_of("atom.cas.b32 _, [d], r, s;"),
                "atomic result=_ address=[d generic 4/4] expected=r value=s");
    ASSERT_TEXT(arguments_of("atom.add.L2::cache_hint.u32 r, [d], s, d;"),
                "atomic result=r address=[d generic 4/4] value=s policy=d");
    ASSERT_TEXT(arguments_of("bar.red.or.pred p, 1, q;"),
                "barrier_reduce result=p barrier=0x1 condition=q");
    ASSERT_TEXT(arguments_of("bar.red.or.pred p, 1, 64, q;"),
                "barrier_reduce result=p barrier=0x1 count=0x40 condition=q");
    ASSERT_TEXT(arguments_of("cp.async.bulk.prefetch.tensor.2d.L2.global [d, {r, s}];"),
                "hint tensor_map=[d .global 128/64] coordinates=r,s");
}

static void a_call_has_parts(void)
{
    ASSERT_TEXT(arguments_of("call (r), f, (argument, 1.5);"),
                "call results=r callee=&f arguments=&argument,0x3fc00000");
    ASSERT_TEXT(arguments_of("shape: .callprototype _ (.reg .b32 _);\ncall d, (r), shape;"),
                "call callee=d arguments=r prototype=&shape");
}

static void the_guard_is_apart(void)
{
    struct decoded decoded = sample_of("@!p exit;").decoded;
    CU_ASSERT_TRUE(decoded.guard && decoded.guard->is_inverted);
    CU_ASSERT_EQUAL(decoded.count + decoded.input_count, 0);
    CU_ASSERT_PTR_NULL(sample_of("exit;").decoded.guard);
}

static void assert_special(const char *statement, enum special special, uint32_t member)
{
    struct sample sample = sample_of(statement);
    const struct binding *binding = &sample.function->bindings[sample.decoded.inputs->binding];
    CU_ASSERT_EQUAL(sample.decoded.inputs->kind, TERM_SPECIAL);
    CU_ASSERT_EQUAL(binding->symbol->special, special);
    CU_ASSERT_EQUAL(binding->member, member);
}

static void special_registers_are_numbered(void)
{
    assert_special("mov.u64 d, %clock64;", SPECIAL_clock64, NO_INDEX);
    assert_special("mov.b32 r, %envreg17;", SPECIAL_envreg, 17);
    assert_special("mov.u32 r, %pm5;", SPECIAL_pm, 5);
    assert_special("mov.u64 d, %pm3_64;", SPECIAL_pm_64, 3);
}

static void what_has_no_meaning_says_why(void)
{
    static const char *const cases[][2] = {
        {"sub.s16x2 r, r, s;", "only on add"},
        {"atom.exch.b32 r, [d], r, s;", "only .cas"},
        {"movmatrix.sync.aligned.m8n8.trans.b16 r, p;", "a predicate and a number"},
        {"multimem.st.b32 [d], r;", "several devices"},
        {"suq.width.b32 r, [d];", "surfaces"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct decoded decoded = sample_of(cases[i][0]).decoded;
        CU_ASSERT_EQUAL(decoded.action, ACTION_unsupported);
        CU_ASSERT_TRUE(decoded.unsupported && strstr(decoded.unsupported, cases[i][1]));
    }
}

static struct form_options options_in(const char *statement)
{
    return sample_of(statement).decoded.options;
}

static void assert_order(const char *statement, enum access_order order, enum thread_scope scope)
{
    CU_ASSERT_EQUAL(options_in(statement).order, order);
    CU_ASSERT_EQUAL(options_in(statement).scope, scope);
}

static void options_have_their_defaults(void)
{
    assert_order("ld.u32 r, [d];", ORDER_WEAK, SCOPE_NONE);
    assert_order("ld.volatile.u32 r, [d];", ORDER_VOLATILE, SCOPE_SYS);
    assert_order("red.add.u32 [d], r;", ORDER_RELAXED, SCOPE_GPU);
    assert_order("atom.acquire.add.u32 r, [d], r;", ORDER_ACQUIRE, SCOPE_GPU);
    assert_order("mbarrier.arrive.b64 _, [d];", ORDER_RELEASE, SCOPE_CTA);
    assert_order("barrier.cluster.wait;", ORDER_ACQUIRE, SCOPE_CLUSTER);
    assert_order("membar.gl;", ORDER_SC, SCOPE_GPU);
    assert_order("fence.sys;", ORDER_ACQ_REL, SCOPE_SYS);
}

static void lo_is_a_comparison_or_a_half(void)
{
    struct form_options comparison = options_in("setp.lo.u32 p, r, s;");
    struct form_options product = options_in("mul.lo.u32 r, r, s;");
    CU_ASSERT_TRUE(comparison.relation == RELATION_LT && !comparison.part);
    CU_ASSERT_TRUE(product.part == PART_LOW && !product.relation);
}

static bool take_roles(const struct operand_spec *specs, uint32_t count, bool taken[ROLE_COUNT])
{
    for (const struct operand_spec *spec = specs; spec < specs + count; spec++) {
        if (spec->items ? !take_roles(spec->items, spec->count, taken) : taken[spec->role])
            return false;
        taken[spec->role] = true;
    }
    return true;
}

static struct mnemonic random_mnemonic(const struct form *form, uint64_t *seed)
{
    struct match match = {.form = form};
    for (unsigned i = 0; i < form->slots.count; i++) {
        const struct slot *slot = form_slot(form, i);
        if (!slot->optional || test_random(seed) % 3 == 0)
            match.filled[i] =
                table_lists[slot->words.first + test_random(seed) % slot->words.count];
    }
    return match_mnemonic(&match);
}

static void roles_are_distinct_and_every_action_has_a_form(void)
{
    enum { TRIES = 60 };
    struct arena *arena = &test_unit("")->arena;
    bool is_done[ACTION_COUNT] = {0};
    uint64_t seed = 1;
    for (const struct form *form = table_forms; form < forms_end(OP_COUNT - 1); form++) {
        for (int i = 0; i < TRIES; i++) {
            struct mnemonic mnemonic = random_mnemonic(form, &seed);
            for (const struct signature *signature =
                     resolve_mnemonic(arena, &mnemonic, &(struct platform){0});
                 signature; signature = signature->next) {
                bool taken[ROLE_COUNT] = {[ROLE_NONE] = true};
                if (!take_roles(signature->operands, signature->operand_count, taken))
                    ASSERT_TEXT(signature->mnemonic, "a form with distinct roles");
                is_done[signature->action] = true;
            }
        }
    }
    for (enum action action = 0; action < ACTION_COUNT; action++)
        ASSERT_TEXT(is_done[action] ? "" : action_name(action), "");
}

int main(void)
{
    static const struct test tests[] = {
        TEST(vectors_pairs_and_selectors_become_terms),
        TEST(the_carry_comes_last),
        TEST(literals_take_the_type_of_their_operand),
        TEST(addresses_know_their_memory),
        TEST(a_constant_size_measures_a_copy),
        TEST(roles_do_not_shift_with_optional_operands),
        TEST(a_call_has_parts),
        TEST(the_guard_is_apart),
        TEST(special_registers_are_numbered),
        TEST(what_has_no_meaning_says_why),
        TEST(options_have_their_defaults),
        TEST(lo_is_a_comparison_or_a_half),
        TEST(roles_are_distinct_and_every_action_has_a_form),
    };
    return RUN_TESTS("decode", tests);
}
