#include "base/source.h"

#include "base/limits.h"

#include <string.h>
#include <sys/mman.h>

/* Faulting a large file in page by page takes a twentieth of the time of checking it. */
static void ask_for_huge_pages(char *text, size_t length)
{
#ifdef MADV_HUGEPAGE
    enum { HUGE_PAGE = 2 << 20 };
    size_t skipped = -(uintptr_t)text % HUGE_PAGE;
    if (length >= skipped + HUGE_PAGE)
        madvise(text + skipped, (length - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#else
    (void)text, (void)length;
#endif
}

char *source_allocate(struct source *source, size_t length)
{
    if (length > MAX_FILE_SIZE)
        job_abort(source->job, JOB_LIMIT, "the file is over the limit of %d MiB",
                  MAX_FILE_SIZE >> 20);
    source->text = job_resize(source->job, source->text, length + SOURCE_PADDING);
    ask_for_huge_pages(source->text, length);
    source->length = (uint32_t)length;
    source->line_starts.count = 0;
    memset(source->text + length, 0, SOURCE_PADDING);
    return source->text;
}

void source_copy(struct source *source, const char *text, size_t length)
{
    char *copy = source_allocate(source, length);
    if (length)
        memcpy(copy, text, length);
}

uint32_t source_line_count(struct source *source)
{
    if (!source->line_starts.count) {
        *VECTOR_PUSH(source->job, source->line_starts) = 0;
        const char *end = source->text + source->length;
        for (const char *at = source->text; (at = memchr(at, '\n', (size_t)(end - at)));)
            *VECTOR_PUSH(source->job, source->line_starts) = (uint32_t)(++at - source->text);
    }
    return source->line_starts.count;
}

struct position source_position(struct source *source, uint32_t offset)
{
    uint32_t low = 0, high = source_line_count(source);
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (source->line_starts.items[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return (struct position){low + 1, offset - source->line_starts.items[low] + 1};
}

struct span source_line(struct source *source, uint32_t line)
{
    uint32_t count = source_line_count(source);
    const uint32_t *starts = source->line_starts.items;
    struct span span = {starts[line - 1], line < count ? starts[line] - 1 : source->length};
    if (span.end > span.begin && source->text[span.end - 1] == '\r')
        span.end--;
    return span;
}
