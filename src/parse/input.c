#include "parse/input.h"

#include "base/text.h"
#include "parse/tokens.h"

struct file_kind {
    const char *magic, *name, *help;
};

static const char extract[] = "'cuobjdump -xptx all FILE' saves any PTX that it holds";
static const char recode[] = "save it as UTF-8, or convert it with iconv";
static const char unpack[] = "decompress it first";

static const struct file_kind file_kinds[] = {
    {"\177ELF", "an ELF file, such as a cubin or a host binary", extract},
    {"\x50\xED\x55\xBA", "a fatbin", extract},
    {"!<arch>\n", "a static library", extract},
    {"BC\xC0\xDE", "LLVM bitcode", "compile it with 'llc -march=nvptx64'"},
    {"\x1F\x8B", "compressed with gzip", unpack},
    {"\x28\xB5\x2F\xFD", "compressed with zstd", unpack},
    {"\3757zXZ", "compressed with xz", unpack},
    {"PK\3\4", "a zip archive", unpack},
    {"\xFF\xFE", "encoded as UTF-16 or UTF-32", recode},
    {"\xFE\xFF", "encoded as UTF-16", recode},
};

static bool reject(struct unit *unit, const char *name, const char *help)
{
    add_help(unit,
             report(unit, RULE_NOT_PTX, (struct span){0, 0}, "this file is %s, not PTX text", name),
             "%s", help);
    return false;
}

/* ASCII in UTF-16 with no byte order mark: every other byte is zero. */
static bool looks_like_utf16(const char *text)
{
    return (text[0] && !text[1] && text[2] && !text[3] && text[4] && !text[5]) ||
           (!text[0] && text[1] && !text[2] && text[3] && !text[4] && text[5]);
}

static bool looks_binary(const struct source *source)
{
    enum { SAMPLE = 256 };
    uint32_t length = source->length < SAMPLE ? source->length : SAMPLE, controls = 0;
    for (uint32_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)source->text[i];
        controls += byte && byte < ' ' && (byte < '\t' || byte > '\r');
    }
    return controls > 3;
}

static const struct file_kind *other_text(const struct source *source)
{
    static const char listing[] = "a listing that cuobjdump printed";
    static const char resave[] = "'cuobjdump -xptx all PROGRAM' saves each module as a file of PTX";
    static const char compile[] = "compile it with 'ptxkit gen' or 'llc -march=nvptx64'";
    static const struct file_kind kinds[] = {
        {"Fatbin ptx code:", listing, resave},       {"Fatbin elf code:", listing, resave},
        {"Fatbin nvvm code:", listing, resave},      {"member ", listing, resave},
        {"; ModuleID", "LLVM IR", compile},          {"source_filename =", "LLVM IR", compile},
        {"target datalayout =", "LLVM IR", compile}, {"target triple =", "LLVM IR", compile},
    };
    const char *start = source->text + text_start(source);
    start += strspn(start, " \t\r\n");
    for (const struct file_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (starts_with(start, kind->magic))
            return kind;
    return NULL;
}

static bool is_blank_from(const struct source *source, uint32_t offset)
{
    while (offset < source->length && strchr(" \t\r\n\f", source->text[offset]))
        offset++; /* strchr finds NUL too */
    return offset == source->length;
}

/* A CR alone is space, but does not end a comment. */
static bool report_swallowed_lines(struct unit *unit)
{
    const char *text = unit->source.text;
    if (strchr(text, '\n') || !strchr(text, '\r'))
        return false;
    struct token_stream stream;
    token_stream_open(&stream, &unit->source);
    struct token last = {0};
    for (struct token token; (token = token_stream_next(&stream)).kind != TOKEN_END;)
        last = token;
    token_stream_close(&stream);
    const char *line_end = strchr(text + last.span.begin, '\r');
    if (strncmp(text + last.span.begin, "//", 2) != 0 || !line_end || !strpbrk(line_end, ";}"))
        return false;
    add_help(unit,
             report(unit, RULE_NOT_PTX, (struct span){last.span.begin, last.span.begin + 2},
                    "this file's lines end in CR alone, so this comment takes the rest of it"),
             "convert the line ends with tr '\\r' '\\n'");
    return true;
}

bool input_is_text(struct unit *unit)
{
    const struct source *source = &unit->source;
    for (const struct file_kind *kind = file_kinds; kind < file_kinds + COUNT_OF(file_kinds);
         kind++)
        if (starts_with(source->text, kind->magic))
            return reject(unit, kind->name, kind->help);
    const struct file_kind *other = other_text(source);
    if (other)
        return reject(unit, other->name, other->help);
    if (looks_like_utf16(source->text))
        return reject(unit, "encoded as UTF-16", recode);
    if (looks_binary(source))
        return reject(unit, "binary data", "PTX is the text that 'nvcc -ptx' writes");
    if (is_blank_from(source, text_start(source))) {
        add_help(unit, report(unit, RULE_NOT_PTX, (struct span){0, 0}, "this file is empty"),
                 "a module starts with .version and .target");
        return false;
    }
    uint32_t nul = (uint32_t)strlen(source->text);
    if (is_blank_from(source, nul))
        return !report_swallowed_lines(unit);
    add_help(unit,
             report(unit, RULE_NOT_PTX, (struct span){nul, nul + 1},
                    "there is a NUL byte in the middle of the text"),
             "a NUL may only end the file; were two outputs joined, each with its terminator?");
    return false;
}
