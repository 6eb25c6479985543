/* Rules of the texture and surface instructions that the table cannot state. */
#include "check/gate.h"
#include "check/instruction/named_checks.h"

static const struct binding *binding_of(const struct type_checker *checker,
                                        const struct operand *operand)
{
    return &checker->bindings[operand->binding];
}

static bool is_register(const struct type_checker *checker, const struct operand *operand)
{
    return binding_of(checker, operand)->kind == SYMBOL_REGISTER;
}

static bool check_handle(struct type_checker *checker, const struct operand *handle,
                         struct gate gate)
{
    return !is_register(checker, handle) || check_gate(checker->unit, &checker->platform, gate,
                                                       handle->span, "a handle in a register");
}

static struct gate indirect_access(void)
{
    return gate_from(31, 20);
}

static bool check_lookup_handles(struct type_checker *checker,
                                 const struct instruction *instruction)
{
    const struct operand *tuple = &instruction->operands[1], *items = tuple->items;
    const struct signature *signature = instruction->signature;
    bool is_cubemap = has_modifier(signature, MOD_cube) || has_modifier(signature, MOD_acube);
    /* Without a header, as in inline asm, the mode is unknown. */
    bool is_unified = checker->platform.target && !checker->independent_textures;
    if (tuple->count == 3 && is_unified && is_cubemap && !has_modifier(signature, MOD_level)) {
        add_help(checker->unit,
                 report(checker->unit, RULE_OPERAND_COUNT, items[1].span,
                        "a cubemap takes no sampler under texmode_unified"),
                 "remove the sampler, or add texmode_independent to .target");
        return false;
    }
    if (tuple->count == 3) {
        struct gate with_sampler = gate_from(43, 30);
        return check_handle(checker, &items[0], with_sampler) &&
               check_handle(checker, &items[1], with_sampler);
    }
    if (!checker->independent_textures)
        return check_handle(checker, &items[0], indirect_access());
    add_help(checker->unit,
             report(checker->unit, RULE_OPERAND_COUNT, tuple->span,
                    "%s needs a sampler under texmode_independent", signature->name),
             "write [texture, sampler, {coordinates}]");
    return false;
}

/* ptxas reads a lone .b32 register at the end as a depth to compare with, not as an offset. */
static bool check_no_depth(struct type_checker *checker, const struct instruction *instruction)
{
    const struct signature *signature = instruction->signature;
    const struct operand *last = &instruction->operands[instruction->operand_count - 1];
    const struct binding *binding = binding_of(checker, last);
    bool is_lod = has_modifier(signature, MOD_level) && instruction->operand_count == 3;
    if (!has_modifier(signature, MOD_3d) || is_lod || last->kind != OPERAND_NAME ||
        binding->type != TYPE_b32 || binding->vector)
        return true;
    add_help(checker->unit,
             report(checker->unit, RULE_OPERAND_KIND, last->span,
                    "a .3d texture has no depth comparison"),
             "for an offset, write a vector of four .s32 values");
    return false;
}

bool check_texture_lookup(struct type_checker *checker, struct instruction *instruction)
{
    const struct operand *result = &instruction->operands[0];
    if (result->kind == OPERAND_PAIR &&
        !check_gate(checker->unit, &checker->platform, gate_from(71, 60), result->items[1].span,
                    "a residency predicate"))
        return false;
    return check_lookup_handles(checker, instruction) &&

           check_no_depth(checker, instruction);
}

static bool asks_about_sampling(const struct signature *signature)
{
    static const enum modifier queries[] = {MOD_force_unnormalized_coords, MOD_filter_mode,
                                            MOD_addr_mode_0, MOD_addr_mode_1, MOD_addr_mode_2};
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        if (has_modifier(signature, queries[i]))
            return true;
    return false;
}

bool check_texture_query(struct type_checker *checker, struct instruction *instruction)
{
    struct unit *unit = checker->unit;
    const struct signature *signature = instruction->signature;
    const struct operand *handle = &instruction->operands[1];
    if (is_register(checker, handle))
        return checker->independent_textures || check_handle(checker, handle, indirect_access());

    bool needs_sampler = checker->independent_textures
                             ? asks_about_sampling(signature)
                             : has_modifier(signature, MOD_force_unnormalized_coords);
    if (!needs_sampler || binding_of(checker, handle)->type != TYPE_texref)
        return true;
    add_help(unit,
             report(unit, RULE_OPERAND_KIND, handle->span,
                    "'%s' is a texture, but %s asks a sampler",
                    name_text(&unit->names, handle->name), signature->mnemonic),
             "name a .samplerref, which needs texmode_independent in .target");
    return false;
}

bool check_surface_access(struct type_checker *checker, struct instruction *instruction)
{
    enum opcode opcode = instruction->signature->opcode;
    const struct operand *place = &instruction->operands[opcode == OP_suld || opcode == OP_suq];
    return check_handle(checker, place->kind == OPERAND_TUPLE ? place->items : place,
                        indirect_access());
}
