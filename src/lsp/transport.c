#include "lsp/transport.h"

#include "api/printable.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16, MAX_HEADER_LINE = 256 };

static bool starts_with_any_case(const char *text, const char *prefix)
{
    return !strncasecmp(text, prefix, strlen(prefix));
}

/* Whether the text starts with an escaped surrogate whose second digit is one of these. */
static bool is_surrogate(const char *text, const char *end, const char *digits)
{
    return end - text >= 6 && starts_with_any_case(text, "\\ud") && text[3] &&
           strchr(digits, text[3]);
}

/* Editors pass on the stray bytes and half characters of a file, which JSON forbids. Each becomes
 * U+FFFD, which is one UTF-16 unit too, so positions still agree. */
static void repair_characters(const char *text, const char *end, struct buffer *out)
{
    while (text < end) {
        size_t size = *text == '\\' && end - text > 1 ? 2 : 1;
        bool is_valid = true;
        if (*text & 0x80) {
            struct glyph glyph = glyph_at(text, (size_t)(end - text));
            size = glyph.size;
            is_valid = glyph.is_valid;
        } else if (is_surrogate(text, end, "89abcdefABCDEF")) {
            is_valid = strchr("89abAB", text[3]) && is_surrogate(text + 6, end, "cdefCDEF");
            size = is_valid ? 12 : 6;
        }
        if (is_valid)
            buffer_append(out, text, size);
        else
            buffer_puts(out, "\xEF\xBF\xBD");
        text += size;
    }
}

static void decode(struct job *job, const char *text, size_t length, struct incoming *incoming)
{
    const size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL;
    json_error_t error;
    *incoming = (struct incoming){.message = json_loadb(text, length, flags, &error)};
    if (incoming->message)
        return;
    struct buffer repaired = {.job = job};
    repair_characters(text, text + length, &repaired);
    incoming->message = json_loadb(buffer_string(&repaired), repaired.length, flags, &error);
    job_free(job, repaired.text);
    if (incoming->message)
        return;
    incoming->error = ERROR_PARSE;
    snprintf(incoming->reason, sizeof incoming->reason, "the message is not JSON: %s", error.text);
}

/* The field may stand at the end of a line of rubbish, such as a body that had no usable length.
 * That cannot mistake a document's text for a header, since a JSON string holds no line end. */
static void read_field(struct transport *transport, const char *line)
{
    static const char field[] = "Content-Length:";
    transport->has_header = true;
    for (const char *at = line; (at = strcasestr(at, field));) {
        at += strlen(field);
        at += strspn(at, " \t");
        const char *after = at + strspn(at, "0123456789");
        if (after > at && !after[strspn(after, " \t")]) {
            transport->body_length = strtoul(at, NULL, 10);
            transport->has_length = true;
        }
    }
    const char *charset = strcasestr(line, "charset=");
    if (charset && starts_with_any_case(line, "Content-Type:"))
        transport->has_other_charset =
            !strcasestr(charset, "utf-8") && !strcasestr(charset, "utf8");
}

/* True if the header is wrong in a way that the client has not been told yet. */
static bool end_header(struct transport *transport, struct incoming *incoming)
{
    *incoming = (struct incoming){.error = ERROR_INVALID_REQUEST};
    char *reason = incoming->reason;
    if (transport->has_length && transport->body_length > MAX_MESSAGE_SIZE)
        sprintf(reason, "the message is over the limit of %d MiB", MAX_MESSAGE_SIZE >> 20);
    else if (transport->has_length && transport->has_other_charset)
        sprintf(reason, "the message's charset is not utf-8");
    else if (transport->has_length)
        transport->in_body = true;
    else if (transport->has_header && !transport->is_lost)
        sprintf(reason, "the header gives no Content-Length");
    transport->is_lost = *reason || (transport->is_lost && !transport->in_body);
    transport->has_header = transport->has_length = transport->has_other_charset = false;
    return *reason;
}

/* The end of the next whole line, as a string. A longer line is rubbish, and is not kept. */
static bool take_line(struct transport *transport, char line[MAX_HEADER_LINE + 1])
{
    const char *text = buffer_string(&transport->bytes) + transport->taken;
    size_t left = transport->bytes.length - transport->taken;
    const char *newline = memchr(text, '\n', left);
    if (!newline) {
        transport->taken += left > MAX_HEADER_LINE ? left - MAX_HEADER_LINE : 0;
        return false;
    }
    size_t length = (size_t)(newline - text);
    transport->taken += length + 1;
    length -= length && text[length - 1] == '\r';
    size_t kept = 0;
    while (kept < length && kept < MAX_HEADER_LINE && text[length - kept - 1])
        kept++;
    memcpy(line, text + length - kept, kept);
    line[kept] = '\0';
    return true;
}

static bool take_message(struct transport *transport, struct incoming *incoming)
{
    for (char line[MAX_HEADER_LINE + 1]; !transport->in_body && take_line(transport, line);) {
        if (*line)
            read_field(transport, line);
        else if (end_header(transport, incoming))
            return true;
    }
    struct buffer *bytes = &transport->bytes;
    if (!transport->in_body || bytes->length - transport->taken < transport->body_length)
        return false;
    decode(bytes->job, bytes->text + transport->taken, transport->body_length, incoming);
    transport->taken += transport->body_length;
    transport->in_body = false;
    return true;
}

static void check_io(const struct transport *transport, ssize_t result, const char *action)
{
    if (result < 0 && errno != EINTR && errno != EAGAIN)
        job_abort(transport->bytes.job, JOB_LIMIT, "cannot %s: %s", action, strerror(errno));
}

static bool is_ready(int descriptor, short event, bool may_wait)
{
    return poll(&(struct pollfd){.fd = descriptor, .events = event}, 1, may_wait ? -1 : 0) != 0;
}

static void read_more(struct transport *transport)
{
    struct buffer *bytes = &transport->bytes;
    if (transport->taken) {
        bytes->length -= transport->taken;
        memmove(bytes->text, bytes->text + transport->taken, bytes->length);
        transport->taken = 0;
    }
    ssize_t count = read(transport->input, buffer_reserve(bytes, READ_SIZE), READ_SIZE);
    check_io(transport, count, "read the input");
    bytes->length += count > 0 ? (size_t)count : 0;
    transport->has_ended = count == 0;
}

bool transport_receive(struct transport *transport, bool may_wait, struct incoming *incoming)
{
    while (!take_message(transport, incoming)) {
        if (transport->has_ended || !is_ready(transport->input, POLLIN, may_wait))
            return false;
        read_more(transport);
    }
    return true;
}

static void write_all(struct transport *transport, const char *text, size_t length)
{
    while (length && is_ready(transport->output, POLLOUT, true)) {
        ssize_t count = write(transport->output, text, length);
        check_io(transport, count, "write the output");
        text += count > 0 ? count : 0;
        length -= count > 0 ? (size_t)count : 0;
    }
}

static int append_json(const char *text, size_t length, void *buffer)
{
    buffer_append(buffer, text, length);
    return 0;
}

void transport_send(struct transport *transport, json_t *message)
{
    struct buffer body = {.job = transport->bytes.job};
    json_dump_callback(message, append_json, &body, JSON_COMPACT);
    json_decref(message);
    char header[48];
    write_all(transport, header,
              (size_t)sprintf(header, "Content-Length: %zu\r\n\r\n", body.length));
    write_all(transport, body.text, body.length);
    job_free(body.job, body.text);
}
