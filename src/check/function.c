/* Functions as names of the module. */
#include "check/checker.h"

void check_function(struct checker *checker, struct function *function)
{
    struct entry *entry = new_entry(checker, SYMBOL_FUNCTION, function->name, function->name_span);
    entry->symbol.function = function;
    add_entry(checker, entry);
    if (function->has_body)
        check_body(checker, function);
}
