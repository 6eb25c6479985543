/* Runs a checked module. It is stricter than a GPU: every space has generic addresses of its own,
 * whatever is not initialized holds garbage, and an access that is misaligned or leaves the memory
 * in use is a fault. The threads of a block take turns, from one barrier to the next. */
#include "testsuite/gen/machine.h"
#include "testsuite/gen/semantics.h"

enum { FIRST_ADDRESS = 256, MEMORY_SIZE = 1 << 14, MAX_THREADS = 8, MAX_VALUES = 1 << 15 };
enum { WINDOW_SHIFT = 40, MAX_STEPS = 1 << 22, GARBAGE = 0xa5 };

struct memory {
    uint64_t used;
    uint8_t bytes[MEMORY_SIZE];
};

/* For each binding, a register's value or a variable's address. */
struct frame {
    const struct function *function;
    uint64_t *values;
    uint32_t next;
};

struct thread {
    struct memory stack; /* .local and .param */
    uint64_t values[MAX_VALUES];
    uint32_t values_used, steps;
    struct frame kernel;
};

static struct {
    struct unit *unit;
    const struct module *module;
    struct map addresses; /* of the module's variables, by name */
    struct memory spaces[SPACE_COUNT];
    struct thread threads[MAX_THREADS], *thread;
    unsigned thread_count;
    uint64_t in, out;
    const char *mnemonic;
} machine;

static _Noreturn void fault(const char *what)
{
    job_abort(machine.unit->job, JOB_LIMIT, "%s, at %s", what, machine.mnemonic);
}

static struct memory *memory_of(enum space space)
{
    return space == SPACE_local || space == SPACE_param ? &machine.thread->stack
                                                        : &machine.spaces[space];
}

static uint64_t allocate(enum space space, uint64_t size, uint64_t align, int filling)
{
    struct memory *memory = memory_of(space);
    uint64_t address = (memory->used + align - 1) / align * align;
    if (address % (2 * align) == 0)
        address += align; /* no better aligned than was asked */
    memory->used = address + size;
    if (memory->used > MEMORY_SIZE)
        fault("out of memory");
    memset(memory->bytes + address, filling, size);
    return address;
}

static uint64_t window_of(enum space space)
{
    return (uint64_t)space << WINDOW_SHIFT;
}

static uint8_t *bytes_at(enum space space, uint64_t address, uint64_t size, uint64_t align)
{
    if (!space && address >> WINDOW_SHIFT < SPACE_COUNT) {
        space = (enum space)(address >> WINDOW_SHIFT);
        address -= window_of(space);
    }
    struct memory *memory = memory_of(space);
    if (address < FIRST_ADDRESS || address > memory->used || size > memory->used - address)
        fault("an access out of bounds");
    if (address % align)
        fault("a misaligned access");
    return memory->bytes + address;
}

static uint64_t get(const uint8_t *bytes, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = size; i--;)
        value = value << 8 | bytes[i];
    return value;
}

static void put(uint8_t *bytes, unsigned size, uint64_t value)
{
    for (unsigned i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static uint64_t special_value(const struct symbol *symbol, uint32_t selector)
{
    const char *name = atom_at(&machine.unit->names, symbol->name.stem)->text;
    bool is_x = !strcmp(atom_at(&machine.unit->names, selector)->text, ".x");
    if (!strcmp(name, "%tid"))
        return is_x ? (uint64_t)(machine.thread - machine.threads) : 0;
    if (!strcmp(name, "%ntid"))
        return is_x ? machine.thread_count : 1;
    if (strcmp(name, "%ctaid") != 0 && strcmp(name, "%nctaid") != 0)
        fault("an unknown special register");
    return name[1] == 'n';
}

static uint64_t read_operand(const struct frame *frame, const struct operand *operand)
{
    if (operand_is_literal(operand))
        return operand->bits;
    const struct binding *binding = &frame->function->bindings[operand->binding];
    if (binding->kind == SYMBOL_SPECIAL)
        return special_value(binding->symbol, operand->selector);
    uint64_t value = frame->values[operand->binding];
    if (operand->kind == OPERAND_ADDRESS)
        return value + (uint64_t)operand->offset;
    return operand->flags & OPERAND_NOT ? !value : value;
}

static void write_operand(struct frame *frame, const struct operand *operand, uint64_t value)
{
    frame->values[operand->binding] =
        extended(value, frame->function->bindings[operand->binding].type);
}

static void transfer(struct frame *frame, const struct instruction *instruction)
{
    const struct signature *signature = instruction->signature;
    bool loads = signature->opcode == OP_ld;
    const struct operand *data = &instruction->operands[!loads];
    unsigned size = type_bits(signature->types[0]) / 8;
    unsigned count = signature->vector ? signature->vector : 1;
    uint64_t address = read_operand(frame, &instruction->operands[loads]);
    uint8_t *bytes = bytes_at(signature->spaces[0], address, size * count, size * count);
    if (has_modifier(signature, MOD_nc) && address - machine.out < BUFFER_SIZE)
        fault("a non-coherent load of the output");
    for (unsigned i = 0; i < count; i++, bytes += size) {
        const struct operand *item = signature->vector ? &data->items[i] : data;
        if (loads)
            write_operand(frame, item, extended(get(bytes, size), signature->types[0]));
        else
            put(bytes, size, read_operand(frame, item));
    }
}

static uint64_t updated(const struct signature *atom, const uint64_t *inputs)
{
    static const struct {
        enum modifier modifier;
        enum opcode opcode;
    } operations[] = {{MOD_add, OP_add}, {MOD_and, OP_and}, {MOD_or, OP_or},
                      {MOD_xor, OP_xor}, {MOD_min, OP_min}, {MOD_max, OP_max}};
    uint64_t result;
    if (has_modifier(atom, MOD_exch))
        return inputs[1];
    if (has_modifier(atom, MOD_cas))
        return inputs[0] == extended(inputs[1], atom->types[0]) ? inputs[2] : inputs[0];
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        struct signature plain = {
            .opcode = operations[i].opcode, .type_count = 1, .types = {atom->types[0]}};
        if (has_modifier(atom, operations[i].modifier) && evaluate(&plain, inputs, &result))
            return result;
    }
    fault("an unknown atomic operation");
}

static void compute_result(struct frame *frame, const struct instruction *instruction)
{
    const struct signature *signature = instruction->signature;
    uint64_t inputs[3] = {0}, result;
    for (uint32_t i = 1; i < instruction->operand_count && i <= COUNT_OF(inputs); i++)
        inputs[i - 1] = read_operand(frame, &instruction->operands[i]);
    if (signature->opcode == OP_cvta) {
        uint64_t window = window_of(signature->spaces[0]);
        result = has_modifier(signature, MOD_to) ? inputs[0] - window : inputs[0] + window;
    } else if (signature->opcode == OP_atom) {
        unsigned size = type_bits(signature->types[0]) / 8;
        uint8_t *bytes = bytes_at(signature->spaces[0], inputs[0], size, size);
        result = inputs[0] = get(bytes, size);
        put(bytes, size, updated(signature, inputs));
    } else if (!evaluate(signature, inputs, &result)) {
        fault("an unknown instruction");
    }
    write_operand(frame, instruction->operands, result);
}

static const struct function *find_function(struct name name)
{
    for (uint32_t i = 0; i < machine.module->items.count; i++) {
        const struct item *item = &machine.module->items.items[i];
        if (item->kind == ITEM_FUNCTION && item->function->has_body &&
            (!name.stem || name_equal(item->function->name, name)))
            return item->function;
    }
    fault("a missing function");
}

static struct frame enter(const struct function *function)
{
    struct thread *thread = machine.thread;
    struct frame frame = {function, thread->values + thread->values_used, 0};
    thread->values_used += function->binding_count;
    if (thread->values_used > MAX_VALUES)
        fault("too many registers");
    for (uint32_t i = 1; i < function->binding_count; i++) {
        const struct symbol *symbol = function->bindings[i].symbol;
        if (symbol->kind != SYMBOL_VARIABLE)
            frame.values[i] = UINT64_MAX / 255 * GARBAGE;
        else if (symbol->origin == ORIGIN_MODULE)
            frame.values[i] = map_get(&machine.addresses, name_key(symbol->name));
        else
            frame.values[i] = allocate(symbol->space, symbol->size, symbol->align, GARBAGE);
    }
    return frame;
}

static uint8_t *parameter_bytes(const struct frame *frame, uint32_t binding, unsigned *size)
{
    *size = (unsigned)frame->function->bindings[binding].symbol->size;
    return bytes_at(SPACE_param, frame->values[binding], *size, 1);
}

/* The binding of a function's first parameter, or of its result. */
static uint32_t first_binding(const struct function *function, enum symbol_origin origin)
{
    uint32_t binding = 1;
    while (function->bindings[binding].symbol->origin != origin)
        binding++;
    return binding;
}

static void copy_parameter(const struct frame *to, uint32_t to_binding, const struct frame *from,
                           uint32_t from_binding)
{
    unsigned size;
    uint8_t *destination = parameter_bytes(to, to_binding, &size);
    const uint8_t *source = parameter_bytes(from, from_binding, &size);
    memcpy(destination, source, size);
}

static bool run(struct frame *frame);

static void call(struct frame *caller, const struct instruction *instruction)
{
    struct thread *thread = machine.thread;
    uint64_t stack_used = thread->stack.used;
    uint32_t values_used = thread->values_used;
    const struct operand *results = instruction->operands;
    const struct operand *name = results + (results->kind == OPERAND_LIST);
    struct frame callee = enter(find_function(name->name));
    for (uint32_t i = 0; i < callee.function->prototype.parameter_count; i++)
        copy_parameter(&callee, first_binding(callee.function, ORIGIN_PARAMETER) + i, caller,
                       name[1].items[i].binding);
    if (!run(&callee))
        fault("a barrier outside the kernel's own body");
    if (name != results)
        copy_parameter(caller, results->items->binding, &callee,
                       first_binding(callee.function, ORIGIN_RESULT));
    thread->stack.used = stack_used;
    thread->values_used = values_used;
}

/* True if it returned, and false if it waits at a barrier. */
static bool run(struct frame *frame)
{
    while (frame->next < frame->function->statement_count) {
        const struct statement *statement = &frame->function->statements[frame->next++];
        const struct instruction *instruction = &statement->instruction;
        if (statement->kind != STATEMENT_INSTRUCTION ||
            (instruction->guard && !read_operand(frame, instruction->guard)))
            continue;
        machine.mnemonic = instruction->signature->mnemonic;
        if (++machine.thread->steps > MAX_STEPS)
            fault("an endless loop");
        enum opcode opcode = instruction->signature->opcode;
        if (opcode == OP_ret || opcode == OP_bar)
            return opcode == OP_ret;
        if (opcode == OP_bra)
            frame->next =
                frame->function->bindings[instruction->operands->binding].symbol->statement;
        else if (opcode == OP_call)
            call(frame, instruction);
        else if (opcode == OP_ld || opcode == OP_st)
            transfer(frame, instruction);
        else if (opcode != OP_fence)
            compute_result(frame, instruction);
    }
    fault("the end of a body");
}

static void place_variable(const struct declaration *declaration)
{
    const struct variable *variable = declaration->variables;
    unsigned size = type_bits(declaration->type) / 8;
    enum space space = declaration->space;
    uint64_t address = allocate(space, size * variable->dimensions[0], declaration->align,
                                space == SPACE_shared ? GARBAGE : 0);
    *map_slot(&machine.addresses, name_key(variable->name)) = (uint32_t)address;
    *map_slot(&machine.addresses, ~name_key(variable->name)) = space;
    struct data_reader reader = {.rest = variable->initializer};
    for (struct datum datum; data_read(&reader, &datum);) {
        if (datum.kind == DATUM_OPEN || datum.kind == DATUM_CLOSE)
            continue;
        if (datum.kind == DATUM_NAME)
            datum.bits =
                map_get(&machine.addresses, name_key(datum.name)) + (uint64_t)datum.offset +
                datum.is_generic * window_of(map_get(&machine.addresses, ~name_key(datum.name)));
        put(bytes_at(space, address, size, size), size, datum.bits);
        address += size;
    }
}

bool machine_start(void)
{
    return true;
}

bool machine_runs(const struct target *target)
{
    return target;
}

void machine_load(struct unit *unit, const struct module *module)
{
    machine.unit = unit;
    machine.module = module;
    machine.mnemonic = "the start";
    machine.addresses = (struct map){.job = unit->job};
    for (size_t space = 0; space < SPACE_COUNT; space++)
        machine.spaces[space].used = FIRST_ADDRESS;
    machine.in = allocate(SPACE_global, BUFFER_SIZE, 128, 0);
    machine.out = allocate(SPACE_global, BUFFER_SIZE, 128, 0);
    for (uint32_t i = 0; i < module->items.count; i++)
        if (module->items.items[i].kind == ITEM_DECLARATION)
            place_variable(module->items.items[i].declaration);
}

static struct frame *start_thread(unsigned index, const struct function *function,
                                  const uint64_t *arguments, uint32_t count)
{
    struct thread *thread = machine.thread = &machine.threads[index];
    thread->stack.used = FIRST_ADDRESS;
    thread->values_used = thread->steps = 0;
    thread->kernel = enter(function);
    if (function->prototype.parameter_count != count)
        fault("the wrong number of parameters");
    for (uint32_t i = 0; i < count; i++) {
        unsigned size;
        uint8_t *bytes =
            parameter_bytes(&thread->kernel, first_binding(function, ORIGIN_PARAMETER) + i, &size);
        put(bytes, size, arguments[i]);
    }
    return &thread->kernel;
}

void machine_map(const uint64_t *inputs, uint64_t *results, size_t count)
{
    const struct function *function = find_function((struct name){0});
    for (size_t i = 0; i < count; i++) {
        unsigned size;
        struct frame *frame = start_thread(0, function, &inputs[i], 1);
        run(frame);
        const uint8_t *bytes =
            parameter_bytes(frame, first_binding(function, ORIGIN_RESULT), &size);
        results[i] = get(bytes, size);
    }
}

void machine_launch(const char *kernel, struct launch *launch)
{
    const struct function *function =
        find_function(name_from_text(&machine.unit->names, kernel, strlen(kernel)));
    uint8_t *global = machine.spaces[SPACE_global].bytes;
    memcpy(global + machine.in, launch->in, BUFFER_SIZE);
    memcpy(global + machine.out, launch->out, BUFFER_SIZE);
    const uint64_t arguments[] = {window_of(SPACE_global) + machine.in,
                                  window_of(SPACE_global) + machine.out, (uint32_t)launch->n};
    machine.thread_count = launch->threads;
    if (launch->threads > MAX_THREADS)
        fault("too many threads");
    for (unsigned i = 0; i < launch->threads; i++)
        start_thread(i, function, arguments, COUNT_OF(arguments));
    for (unsigned returned = 0; returned < launch->threads;) {
        if (returned)
            fault("a barrier that some threads never reach");
        for (unsigned i = 0; i < launch->threads; i++) {
            machine.thread = &machine.threads[i];
            returned += run(&machine.thread->kernel);
        }
    }
    memcpy(launch->out, global + machine.out, BUFFER_SIZE);
}
