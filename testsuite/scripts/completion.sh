#!/bin/sh
. "$(dirname "$0")/common.sh"
need bash

complete_words() {
    bash -c '. "$0"; COMP_WORDS=(ptxkit "$@"); COMP_CWORD=$#; _ptxkit ptxkit
             printf "%s\n" "${COMPREPLY[*]}"' "$top_srcdir/src/cli/completion/ptxkit" "$@"
}

# offers EXPECTED TYPED...
offers() {
    wanted=$1
    shift
    [ "$(complete_words "$@")" = "$wanted" ] || fail "after '$*': $(complete_words "$@")"
}
offers check che
offers --format check --fo
offers sarif check --format s
offers "13.0 13.1 13.2 13.3 13.4" check --cuda 13
offers "text json" requires --format ""
offers never check --color = n
offers "sm_90 sm_90a" check --arch sm_9
offers "sm_80,sm_90 sm_80,sm_90a" check --arch sm_80,sm_9
offers undefined-predicate check -Werror = undefined-pre
offers undefined-predicate check -Wno-error = undefined-pre
offers "" check -Werror undefined-pre
offers --write-baseline check --wr
offers -Wno-undefined-predicate check -Wno-undefined-pre
offers "" check -Wno-register-wid
offers register-width explain register-wid
offers "" check sax
