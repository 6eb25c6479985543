/* The directives that fill real bodies. Each gives its end, or null if it is not plain. */
#ifndef PTXKIT_PARSE_PLAIN_DIRECTIVES_H
#define PTXKIT_PARSE_PLAIN_DIRECTIVES_H

#include "parse/parser.h"

const char *read_plain_loc(struct parser *p, const char *begin);       /* .loc 1 20 5 */
const char *read_plain_registers(struct parser *p, const char *begin); /* .reg .b32 %r<9>, t; */

#endif
