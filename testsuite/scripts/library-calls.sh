#!/bin/sh
# The library never prints, exits, opens a file or keeps state: it calls nothing that could.
. "$(dirname "$0")/common.sh"
need nm
! is_sanitized || skip "a sanitizer adds calls of its own"
case "$CFLAGS" in *--coverage* | *-fprofile* | *-pg*) skip "profiling adds calls of its own" ;; esac
case "$CFLAGS" in *-O0*) skip "only the optimizer drops flex's unused error handler" ;; esac
library=$top_builddir/.libs/libptxkit.so
[ -f "$library" ] || skip "the shared library is not built"

nm --dynamic --undefined-only "$library" |
    awk '$1 == "U" { sub(/@.*/, "", $2); sub(/_chk$/, "", $2); sub(/^_+(isoc[0-9]+_)?/, "", $2); print $2 }' > calls
holds calls malloc
memory='(m|c|re)alloc|free|madvise|m(un)?map|(mem|stp)[a-z]+|bcmp|qsort|bsearch|(sig)?setjmp|longjmp'
text='str(n?len|n?(case)?cmp|n?cpy|r?chr|chrnul|c?spn|pbrk|str|to[dl]|tou?ll?|tod_l)|v?snprintf|(new|free)locale|ctype_b_loc'
numbers='(ldexp|frexp|fma|fabs|rint|nearbyint|trunc|floor|ceil|sqrt|fmod|fmin|fmax|sin|cos|sincos|tanh|exp2|log2)f?|fe[gs]etenv'
threads='pthread_[a-z_]+|sched_yield'
runtime='errno_location|stack_chk_(fail|guard)|stdin|stdout' # flex only stores the two streams
! grep -v -x -E "$memory|$text|$numbers|$threads|$runtime" calls || fail "the library calls these"
