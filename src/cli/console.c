#include "cli/console.h"

#include "api/printable.h"

#include <argp.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

static bool stdout_is_terminal;

bool is_interactive(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && !strcmp(terminal, "dumb"));
}

bool wants_color(enum color_choice choice, FILE *stream)
{
    if (choice != COLOR_AUTO)
        return choice == COLOR_ALWAYS;
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && is_interactive(stream);
}

/* It allocates nothing, so that it can say that memory ran out. */
PRINTF_LIKE(1, 0) static void complain_with(const char *format, va_list arguments)
{
    char message[PATH_MAX + 512];
    vsnprintf(message, sizeof message, format, arguments);
    flockfile(stderr);
    fputs("ptxkit: ", stderr);
    for (size_t at = 0, length = strlen(message); at < length;) {
        struct glyph glyph = glyph_at(message + at, length - at);
        fputs(glyph.text, stderr);
        at += glyph.size;
    }
    fputc('\n', stderr);
    funlockfile(stderr);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain_with(format, arguments);
    va_end(arguments);
}

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain_with(format, arguments);
    va_end(arguments);
    _exit(argp_err_exit_status); /* other threads may be running */
}

void *must_have(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

void print_output(const char *text, size_t length)
{
    if ((length && fwrite(text, 1, length, stdout) != length) || fflush(stdout) != 0)
        die("cannot write the output: %s", strerror(errno));
}

void append_for_stdout(struct buffer *out, const char *text, size_t length)
{
    if (!stdout_is_terminal) {
        buffer_append(out, text, length);
        return;
    }
    for (size_t at = 0; at < length;) {
        struct glyph glyph = glyph_at(text + at, length - at);
        if (text[at] == '\t' || text[at] == '\n')
            buffer_putc(out, text[at]);
        else
            buffer_puts(out, glyph.text);
        at += glyph.size;
    }
}

/* Covers what is printed just before an exit, such as --help. */
static void flush_output(void)
{
    print_output("", 0);
    if (ferror(stdout))
        die("cannot write the output");
}

void set_trouble_status(int status)
{
    argp_err_exit_status = status;
}

void set_up_console(void)
{
    set_trouble_status(STATUS_TROUBLE);
    /* A closed pipe and a file size limit then fail the write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    static char error_buffer[BUFSIZ];
    setvbuf(stderr, error_buffer, _IOLBF, sizeof error_buffer);
    stdout_is_terminal = isatty(STDOUT_FILENO);
    atexit(flush_output);
}
