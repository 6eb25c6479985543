#include "run/program/uniform_simt.h"

/* GCC's ABI keeps the mode of each warp in this variable. */
static bool marks_uniform_simt(const struct static_variable *variable)
{
    return variable->space == SPACE_shared && !strcmp(variable->name, "__nvptx_uni");
}

bool is_uniform_simt(const struct kernel_layout *layout)
{
    for (uint32_t i = 0; i < layout->shared.count; i++)
        if (marks_uniform_simt(layout->shared.items[i]))
            return true;
    return false;
}

bool is_gcc_runtime(const struct program *program, const struct routine *routine)
{
    for (uint32_t i = 0; i < program->kernels.count; i++)
        if (program->kernels.items[i].routine->module == routine->module)
            return false;
    for (uint32_t i = 0; i < program->variables.count; i++)
        if (marks_uniform_simt(program->variables.items[i]))
            return true;
    return false;
}
