/* The operands of the instruction that is being typed. */
#include "isa/describe.h"
#include "lsp/server.h"

static const char *operand_text(struct request *request, const struct signature *signature,
                                uint32_t index)
{
    struct signature alone = *signature;
    alone.mnemonic = "";
    alone.operands += index;
    alone.operand_count = 1;
    struct buffer text = {.job = &request->job};
    describe_signature(&alone, &text);
    return buffer_string(&text) + 1;
}

/* A client that takes no offsets looks for the text, so each operand has its name to stand apart.
 */
static json_t *signature_json(struct request *request, const struct signature *signature)
{
    struct buffer label = {.job = &request->job}, about = {.job = &request->job};
    json_t *parameters = json_array();
    buffer_puts(&label, signature->mnemonic);
    for (uint32_t i = 0; i < signature->operand_count; i++) {
        const struct operand_spec *spec = &signature->operands[i];
        buffer_puts(&label, i ? ", " : " ");
        size_t begin = label.length;
        if (spec->role)
            buffer_printf(&label, "%s: ", role_name(spec->role));
        buffer_puts(&label, operand_text(request, signature, i));
        json_t *place = request->server->takes_label_offsets
                            ? json_pack("[II]", (json_int_t)begin, (json_int_t)label.length)
                            : json_string(buffer_string(&label) + begin);
        about.length = 0;
        describe_operand(spec, &about);
        json_array_append_new(parameters, json_pack("{so ss}", "label", place, "documentation",
                                                    buffer_string(&about)));
    }
    about.length = 0;
    buffer_puts(&about, instruction_summary(signature));
    if (signature->gate.version || signature->gate.excluded) {
        buffer_puts(&about, "\nneeds ");
        gate_describe(signature->gate, &about);
    }
    return json_pack("{ss ss so}", "label", buffer_string(&label), "documentation",
                     buffer_string(&about), "parameters", parameters);
}

json_t *handle_signature_help(struct request *request)
{
    const struct cursor *cursor = &request->cursor;
    struct arena arena = {.job = &request->job};
    const struct signature *first =
        cursor->place == AT_OPERAND ? signatures_at(cursor, &arena) : NULL;
    if (!first)
        return NULL;
    json_t *all = json_array();
    size_t active = 0;
    bool is_chosen = false;
    for (const struct signature *signature = first; signature; signature = signature->next) {
        if (signature->tolerated && signature != first)
            continue;
        if (!is_chosen && cursor->operand < signature->operand_count &&
            gate_suits(signature->gate, &cursor->audience)) {
            active = json_array_size(all);
            is_chosen = true;
        }
        json_array_append_new(all, signature_json(request, signature));
    }
    return json_pack("{so sI sI}", "signatures", all, "activeSignature", (json_int_t)active,
                     "activeParameter", (json_int_t)cursor->operand);
}
