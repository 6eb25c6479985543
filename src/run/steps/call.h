/* What calls pass, and the functions that the system provides. */
#ifndef PTXKIT_RUN_STEPS_CALL_H
#define PTXKIT_RUN_STEPS_CALL_H

#include "run/machine/machine.h"

/* Up to 64 bits of an argument or a result of the issue's call, in one lane. */
uint64_t read_passed(const struct issue *issue, const struct passed_value *value, unsigned lane);
void write_passed(const struct issue *issue, const struct passed_value *value, unsigned lane,
                  uint64_t bits);

/* builtin.c */
void call_builtin(struct issue *issue, const struct routine *callee);

/* print.c. These are false if the lane faulted. */
bool read_string(struct issue *issue, unsigned lane, uint64_t address, struct buffer *text);
bool format_text(struct issue *issue, unsigned lane, const char *format, uint64_t arguments,
                 struct buffer *text, uint32_t *count);

#endif
