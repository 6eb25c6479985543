/* The modifiers that many forms share, decoded. */
#ifndef PTXKIT_ISA_FORM_OPTIONS_H
#define PTXKIT_ISA_FORM_OPTIONS_H

#include "isa/signature.h"

/* The signature must have its modifiers and its action. */
struct form_options options_of(const struct signature *signature);

#endif
