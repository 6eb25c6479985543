/* Chooses how an instruction is computed, and applies a scalar meaning to a warp. */
#include "sem/bits.h"
#include "sem/formats.h"
#include "sem/scalar.h"
#include "sem/vector/choose.h"

/* ptxas has cvt take some narrow formats as plain bits. The mnemonic still names them. */
static enum type operand_type(const struct decoded *decoded, const struct term *term)
{
    if (decoded->action == ACTION_convert &&
        (term == decoded->outputs || term == decoded->inputs) &&
        decoded->signature->type_count == 2)
        return decoded->signature->types[term == decoded->inputs];
    return term->type;
}

/* How an input gives the value for each element of the result. */
struct reader {
    const struct lanes *lanes;
    bool is_wide, is_signed;
    unsigned bits, stride;
};

static struct reader find_reader(struct scalars *x, const struct ports *ports, unsigned input)
{
    enum type whole = operand_type(x->decoded, &x->decoded->inputs[input]);
    struct packing packing = packing_of(whole);
    bool is_split = packing.count > 1 && packing.count == x->element_count;
    enum type type = x->types[input] = is_split ? packing.element : whole;
    return (struct reader){ports->in[input], words_of(whole) > 1, is_signed_type(type),
                           type_bits(type), is_split ? packing.stride : 0};
}

static uint64_t read_input(const struct reader *reader, unsigned lane, unsigned element)
{
    uint64_t bits = reader->is_wide ? lane64(reader->lanes, lane) : reader->lanes->lane[lane];
    return extend(bits >> element * reader->stride, reader->bits, reader->is_signed);
}

static void apply_scalar(const struct operation *operation, const struct ports *ports)
{
    const struct decoded *decoded = operation->decoded;
    enum type type = operand_type(decoded, decoded->outputs);
    struct packing result = packing_of(type);
    struct scalars x = {decoded, decoded->options, .element_count = result.count,
                        .result_type = result.element};
    struct reader readers[MAX_INPUTS];
    const unsigned count = decoded->input_count;
    for (unsigned i = 0; i < count; i++)
        readers[i] = find_reader(&x, ports, i);
    x.bits = type_bits(x.types[0]);
    x.is_signed = is_signed_type(x.types[0]);

    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t packed = 0;
        for (x.element = 0; x.element < result.count; x.element++) {
            for (unsigned i = 0; i < count; i++)
                x.in[i] = read_input(&readers[i], lane, x.element);
            packed |= low_bits(operation->scalar(&x), result.stride) << x.element * result.stride;
        }
        if (words_of(type) > 1)
            set_lane64(ports->out[0], lane, packed);
        else
            ports->out[0]->lane[lane] =
                (uint32_t)extend(packed, type_bits(type), is_signed_type(type));
        if (decoded->output_count > 1)
            ports->out[1]->lane[lane] = x.flag;
    }
}

static void invert_predicates(const struct operation *operation, const struct ports *ports)
{
    struct lanes inverted[MAX_INPUTS];
    struct ports changed = *ports;
    for (unsigned i = 0; i < operation->decoded->input_count; i++) {
        if (!operation->decoded->inputs[i].is_inverted)
            continue;
        EACH_LANE (lane)
            inverted[i].lane[lane] = ports->in[i]->lane[lane] ^ 1;
        changed.in[i] = &inverted[i];
    }
    operation->uninverted(operation, &changed);
}

static scalar_function *meaning_of(enum action action)
{
    static scalar_function *(*const families[])(enum action) = {integer_meaning, logic_meaning,
                                                                compare_meaning, real_meaning,
                                                                convert_meaning, video_meaning};
    scalar_function *meaning = NULL;
    for (size_t i = 0; i < COUNT_OF(families) && !meaning; i++)
        meaning = families[i](action);
    return meaning;
}

static compute_function *choose_compute(struct operation *operation)
{
    static compute_function *(*const families[])(struct operation *) = {
        choose_move, choose_integer, choose_logic, choose_compare, choose_real, choose_convert};
    compute_function *compute = NULL;
    for (size_t i = 0; i < COUNT_OF(families) && !compute; i++)
        compute = families[i](operation);
    return compute ? compute : operation->scalar ? apply_scalar : NULL;
}

const char *prepare_operation(const struct decoded *decoded, struct operation *operation)
{
    *operation = (struct operation){.decoded = decoded, .scalar = meaning_of(decoded->action)};
    if (decoded->action == ACTION_unsupported)
        return decoded->unsupported;
    if (decoded->output_count && decoded->output_count <= MAX_OUTPUTS && decoded->input_count &&
        decoded->input_count <= MAX_INPUTS)
        operation->compute = choose_compute(operation);
    if (!operation->compute)
        return "the manual gives these operands no meaning";
    for (unsigned i = 0; i < decoded->input_count && !operation->uninverted; i++) {
        if (decoded->inputs[i].is_inverted) {
            operation->uninverted = operation->compute;
            operation->compute = invert_predicates;
        }
    }
    return NULL;
}
