#include "cli/formats/format.h"

#include "api/printable.h"

const struct output_format *choose_format(const char *name)
{
    static const char *const names[] = {"text", "json", "sarif", "github", NULL};
    static const struct output_format *const formats[] = {NULL, &json_format, &sarif_format,
                                                          &github_format};
    return formats[choose("--format", name, names)];
}

/* json_dumpf locks the stream for every token. print_output notices a failure. */
static int put_piece(const char *text, size_t length, void *stream)
{
    for (size_t i = 0; i < length; i++)
        if (putc_unlocked(text[i], stream) == EOF)
            return -1;
    return 0;
}

void print_document(const struct output_format *format, json_t *records, const struct tally *total,
                    enum status status)
{
    if (!format || !format->wrap) {
        json_decref(records);
        return;
    }
    static struct job job;
    if (setjmp(job.escape) != 0)
        die("%s", job.reason);
    json_t *document = format->wrap(&job, records ? records : json_array(), total, status);
    json_dump_callback(document, put_piece, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    print_output("\n", 1);
    json_decref(document);
    job_release(&job);
}

json_t *json_text(struct job *job, const char *text)
{
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    if (string)
        return string;
    struct buffer valid = {.job = job};
    append_valid_utf8(&valid, text, strlen(text));
    string = json_string(buffer_string(&valid));
    job_free(job, valid.text);
    return string;
}
