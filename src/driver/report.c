/* Tells the user: through the command if it listens, or else on stderr. */
#include "api/printable.h"
#include "api/render.h"
#include "base/map.h"
#include "driver/channel.h"
#include "driver/driver.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static struct job job;
static struct map told = {.job = &job};
static struct buffer text = {.job = &job};

static uint64_t mix(uint64_t hash, uint64_t value)
{
    return (hash ^ value) * UINT64_C(0x100000001b3) + 1;
}

static uint64_t digest(const char *bytes, size_t size)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = mix(hash, (uint8_t)bytes[i]);
    return hash;
}

static bool send_all(int channel, const void *data, size_t size)
{
    for (const char *rest = data; size;) {
        ssize_t sent = send(channel, rest, size, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        rest += sent < 0 ? 0 : sent;
        size -= sent < 0 ? 0 : (size_t)sent;
    }
    return true;
}

static bool tell_command(const struct report_header *header)
{
    const char *path = getenv(SOCKET_VARIABLE);
    int channel = path ? socket(AF_UNIX, SOCK_STREAM, 0) : -1;
    if (channel < 0)
        return false;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    bool is_sent = connect(channel, (struct sockaddr *)&address, sizeof address) == 0 &&
                   send_all(channel, header, sizeof *header) &&
                   send_all(channel, text.text, text.length) && shutdown(channel, SHUT_WR) == 0;
    /* Waiting for the close keeps the report in order with the program's own output. */
    while (is_sent && read(channel, &(char){0}, 1) < 0 && errno == EINTR)
        continue;
    close(channel);
    return is_sent;
}

static void tell(uint64_t key, bool is_error)
{
    uint32_t *is_told = map_slot(&told, key);
    if (*is_told)
        return;
    *is_told = true;
    struct report_header header;
    memset(&header, 0, sizeof header);
    header.key = key;
    header.is_error = is_error;
    if (!tell_command(&header))
        fwrite(text.text, 1, text.length, stderr);
}

static PRINTF_LIKE(2, 0) void say(bool is_error, const char *format, va_list arguments)
{
    char message[512];
    vsnprintf(message, sizeof message, format, arguments);
    if (setjmp(job.escape) != 0)
        return;
    text.length = 0;
    buffer_puts(&text, "ptxkit: ");
    append_printable(&text, message, strlen(message));
    buffer_putc(&text, '\n');
    tell(digest(text.text, text.length), is_error);
}

CUresult explain_failure(CUresult result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(false, format, arguments);
    va_end(arguments);
    return result;
}

CUresult fail_run(CUresult result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(true, format, arguments);
    va_end(arguments);
    return result;
}

/* It depends on the module's text, and not on when or where that was loaded. */
static uint64_t key_of(uint64_t source, const struct diagnostic *diagnostic)
{
    uint32_t other = diagnostic->notes ? diagnostic->notes->span.begin : 0,
             own = diagnostic->span.begin;
    return mix(mix(mix(source, diagnostic->rule), own < other ? own : other),
               own < other ? other : own);
}

static void show_unit(struct unit *unit, char *log, size_t log_size)
{
    const struct diagnostics *all = &unit->diagnostics;
    uint64_t source = digest(unit->source.text, unit->source.length);
    sort_diagnostics(unit);
    for (uint32_t i = 0; i < all->shown.count; i++) {
        const struct diagnostic *diagnostic = all->shown.items[i];
        text.length = 0;
        render_diagnostic(unit, diagnostic, driver.uses_color, &text);
        tell(key_of(source, diagnostic), diagnostic->severity == SEVERITY_ERROR);
    }
    if (all->errors + all->warnings > all->shown.count) {
        text.length = 0;
        append_printable(&text, unit->source.path, strlen(unit->source.path));
        buffer_printf(&text, ": %u more not shown; --max-shown=0 shows all\n",
                      all->errors + all->warnings - all->shown.count);
        tell(source, all->errors);
    }
    if (log_size) {
        text.length = 0;
        render_diagnostics(unit, false, &text);
        size_t used = strlen(log);
        snprintf(log + used, log_size - used, "%s", buffer_string(&text));
    }
}

static void show_units(ptxkit_module *module, char *log, size_t log_size)
{
    for (uint32_t i = 0; i < module->part_count; i++)
        if (module->parts[i].unit->diagnostics.shown.count)
            show_unit(module->parts[i].unit, log, log_size);
}

void show_diagnostics(ptxkit_module *module, char *log, size_t log_size)
{
    if (setjmp(job.escape) != 0)
        fail_run(CUDA_ERROR_OUT_OF_MEMORY, "out of memory for a report");
    else if (setjmp(module->job.escape) != 0)
        fail_run(CUDA_ERROR_OUT_OF_MEMORY, "%s", module->job.reason);
    else
        show_units(module, log, log_size);
    clear_diagnostics(module);
}
