try() { echo "> $*"; ptxkit "$@"; echo "status $?"; }
try chekc clean.ptx
try clean.ptx
try check --fast clean.ptx 2>&1 | tr '`' "'" # each argp has its own quotes
try check --format xml clean.ptx
try check --color=blue clean.ptx
try check -j many clean.ptx
try check --arch sm80 clean.ptx
try check --dialect gcc clean.ptx
try check --max-shown=-1 clean.ptx
try check -Wundefined-predicat clean.ptx
try check -Wno-register-width clean.ptx
try check - -
ptxkit check "$(printf -- '--\033[2J.ptx')"
