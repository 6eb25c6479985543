#include "check/instruction/named_checks.h"
