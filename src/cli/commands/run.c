#include "cli/commands.h"
#include "cli/run/argument.h"
#include "cli/run/request.h"

#include <stdlib.h>

enum {
    KEY_KERNEL = FIRST_LONG_KEY,
    KEY_GRID,
    KEY_BLOCK,
    KEY_CLUSTER,
    KEY_SHARED,
    KEY_ARG,
    KEY_SAVE,
    KEY_SCHEDULE,
    KEY_MAX_STEPS,
    KEY_MAX_MEMORY,
    KEY_MAX_DEPTH,
};

static struct extent parse_extent(const char *option, const char *text)
{
    uint64_t sizes[3] = {1, 1, 1};
    bool is_valid = parse_numbers(&text, ',', sizes, COUNT_OF(sizes)) && !*text;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (!is_valid || !sizes[i] || sizes[i] > UINT32_MAX)
            usage_error("%s takes one to three sizes above 0, as in 16,16", option);
    return (struct extent){(uint32_t)sizes[0], (uint32_t)sizes[1], (uint32_t)sizes[2]};
}

static uint64_t parse_count(const char *option, const char *text, uint64_t least, uint64_t most)
{
    uint64_t count;
    if (!parse_numbers(&text, 0, &count, 1) || *text || count < least || count > most)
        usage_error("%s takes a number from %llu to %llu", option, (unsigned long long)least,
                    (unsigned long long)most);
    return count;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    struct run_request *request = state->input;
    struct launch_request *launch = &request->launch;
    if (key == KEY_KERNEL)
        request->kernel = value;
    else if (key == KEY_GRID)
        launch->grid = parse_extent("--grid", value);
    else if (key == KEY_BLOCK)
        launch->block = parse_extent("--block", value);
    else if (key == KEY_CLUSTER)
        launch->cluster = parse_extent("--cluster", value);
    else if (key == KEY_SHARED)
        launch->dynamic_shared = (uint32_t)parse_count("--shared", value, 0, UINT32_MAX);
    else if (key == KEY_ARG)
        request->arguments[request->argument_count++] = value;
    else if (key == KEY_SAVE)
        request->saves[request->save_count++] = value;
    else if (key == KEY_SCHEDULE)
        launch->schedule = parse_count("--schedule", value, 0, UINT32_MAX);
    else if (key == KEY_MAX_STEPS)
        launch->limits.steps = parse_count("--max-steps", value, 1, INT64_MAX);
    else if (key == KEY_MAX_MEMORY)
        launch->limits.memory = parse_count("--max-memory", value, 1, UINT32_MAX) << 20;
    else if (key == KEY_MAX_DEPTH)
        launch->limits.depth = (uint32_t)parse_count("--max-depth", value, 1, INT32_MAX);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* All the operands follow "--", and the first is no PTX file whose name starts with a dash. */
static bool names_program(int words_after_dashes, const struct options *options)
{
    if (!options->operand_count || options->operand_count != (size_t)words_after_dashes)
        return false;
    const char *first = options->operands[0], *suffix = strrchr(first, '.');
    return !suffix || strcmp(suffix, ".ptx") != 0;
}

static int count_after_dashes(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (!strcmp(argv[i], "--"))
            return argc - 1 - i;
    return 0;
}

static void refuse_options_of_a_launch(const struct run_request *request)
{
    const struct launch_request *launch = &request->launch;
    if (request->kernel || launch->grid.x || launch->block.x || launch->cluster.x ||
        launch->dynamic_shared || request->argument_count || request->save_count)
        usage_error("a program makes its own launches, so it takes no --kernel, --grid, --block, "
                    "--cluster, --shared, --arg or --save");
    if (request->shared.format)
        usage_error("a program has stdout to itself, so --format cannot be used with one");
}

int run_command(int argc, char **argv)
{
    static const struct argp_option option_list[] = {
        {"kernel", KEY_KERNEL, "NAME", 0, "The kernel to launch, if there are several", 0},
        {"grid", KEY_GRID, "X[,Y[,Z]]", 0, "Blocks (default: one, or one cluster)", 0},
        {"block", KEY_BLOCK, "X[,Y[,Z]]", 0, "Threads in a block (default: .reqntid)", 0},
        {"cluster", KEY_CLUSTER, "X[,Y[,Z]]", 0,
         "Blocks in a cluster (default: .reqnctapercluster)", 0},
        {"shared", KEY_SHARED, "BYTES", 0, "Dynamic shared memory", 0},
        {"arg", KEY_ARG, "SPEC", 0,
         "The next argument: u32=7, bytes=HEX, a buffer f32[64,64]=FILL, or a tensor map "
         "f16[64,64]=FILL,box=8x64,swizzle=128. FILL is a number, iota, random or @PATH",
         0},
        {"save", KEY_SAVE, "N=PATH", 0, "Write the buffer of argument N, from 0: raw, or .npy", 0},
        {"schedule", KEY_SCHEDULE, "SEED", 0, "Run the warps in a shuffled order", 0},
        {"max-steps", KEY_MAX_STEPS, "N", 0,
         "Stop after N instructions of warps (default: 10 billion)", 0},
        {"max-memory", KEY_MAX_MEMORY, "MIB", 0,
         "Limit registers, stacks and the sanitizer (default: 8192)", 0},
        {"max-depth", KEY_MAX_DEPTH, "N", 0, "Limit the nesting of calls (default: 4096)", 0},
        {0},
    };
    static const struct argp own = {
        .options = option_list,
        .parser = parse_option,
        .args_doc = "FILE...\n-- PROGRAM [ARGUMENT]...",
        .doc = "Run a kernel on the CPU, and find its races, overruns and hangs. With -w, only run "
               "it. After --, run a whole program against a stand-in for the CUDA driver.",
    };
    struct run_request request = {.arguments = must_have(calloc((size_t)argc, sizeof(char *))),
                                  .saves = must_have(calloc((size_t)argc, sizeof(char *)))};
    int words_after_dashes = count_after_dashes(argc, argv);
    parse_options(argc, argv, &own, OPTIONS_WARNINGS | OPTIONS_ARCH | OPTIONS_JOBS | OPTIONS_FORMAT,
                  &request.shared);
    if (!request.shared.operand_count)
        usage_error("name the PTX file that holds the kernel, or a program after --");
    bool is_program = names_program(words_after_dashes, &request.shared);
    if (is_program)
        refuse_options_of_a_launch(&request);
    int status = is_program ? run_program(&request) : (int)run_files(&request);
    free(request.arguments);
    free(request.saves);
    return status;
}
