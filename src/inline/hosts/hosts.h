/* The readers, one for each language that holds PTX. None rejects anything: what does not parse
 * costs only the statements in it. */
#ifndef PTXKIT_INLINE_HOSTS_HOSTS_H
#define PTXKIT_INLINE_HOSTS_HOSTS_H

#include "inline/statement.h"

/* It reads up to the first NUL. */
struct host_file *read_host_file(struct unit *unit, enum language language);

struct lexemes scan_python(struct unit *unit);
struct lexemes scan_rust(struct unit *unit);
struct lexemes scan_llvm(struct unit *unit);

void read_python(struct host_file *file, const struct lexemes *lexemes);
void read_rust(struct host_file *file, const struct lexemes *lexemes);
void read_llvm_asm(struct host_file *file, const struct lexemes *lexemes);

/* In strings.c. */
void find_embedded_files(struct host_file *file, const struct lexemes *lexemes);

#endif
