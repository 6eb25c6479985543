/* What the libFuzzer targets share. Each defines fuzz_one. */
#ifndef PTXKIT_TESTSUITE_FUZZ_FUZZ_H
#define PTXKIT_TESTSUITE_FUZZ_FUZZ_H

#include "base/buffer.h"
#include "base/unit.h"

/* An input is a plain file, so that the command can replay it. Its length picks the options. */
struct input {
    struct job *job;
    const char *text;
    size_t length;
};

void fuzz_one(struct input input);

/* With every warning on. */
struct unit *fuzz_unit(struct input input, const char *path);

struct input input_from(struct buffer *buffer);

/* Renders the diagnostics, and insists that they lie in the file and hold no control byte. */
void insist_sound_diagnostics(struct unit *unit);

void insist(bool holds, const char *property);
void insist_same(const struct buffer *first, const struct buffer *second, const char *property);
void insist_no_errors(struct unit *unit, const char *property);

#endif
