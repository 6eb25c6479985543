/* Steps that stand for no instruction of their own: they make a value that one needs in a slot. */
#ifndef PTXKIT_RUN_STEPS_VALUES_H
#define PTXKIT_RUN_STEPS_VALUES_H

#include "run/program/step.h"

/* Each writes `words` words at step->out[0]. */
struct value_plan {
    uint32_t words;
    uint64_t offset; /* is added */
    union {
        struct {
            enum special name;
            uint32_t member; /* of its family, or its element */
        } special;
        uint32_t variable; /* in the program */
        struct {
            uint32_t base_words, index_words; /* at in[0] and in[1]; there may be no index */
            uint32_t scale;
            bool is_signed;
        } sum;
    };
};

handler special_value, shared_address, local_address, add_offset;

/* Extends sum.base_words words in place, by sum.is_signed. */
handler extend_result;

/* Null, or why the special register cannot be read. */
const char *unsupported_special(enum special special);

/* step->plan is the reason. */
handler refuse_step;

/* ret, and the end of a body, which has no instruction. */
handler return_from_call;

#endif
