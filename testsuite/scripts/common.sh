# Sourced by each script: puts it in a scratch directory, with ptxkit on the path.
set -eu
: "${top_srcdir:=$(cd "$(dirname "$0")/../.." && pwd)}" "${top_builddir:=$top_srcdir/build}"
: "${MAKE:=make}" "${CC:=cc}" "${CFLAGS:=}" "${LDFLAGS:=}"
examples=$top_srcdir/examples

scratch=$(mktemp -d)
trap 'cd / && chmod -R u+rwx "$scratch" && rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir .bin
ln -s "$top_builddir/ptxkit" .bin/ptxkit
export PATH="$scratch/.bin:$PATH" LC_ALL=C
unset NO_COLOR MAKEFLAGS MFLAGS PTXKIT PTXKIT_PTXAS_PATH

fail() { echo "FAIL: $*" >&2; exit 1; }
skip() { echo "SKIP: $*" >&2; exit 77; }
need() { for tool; do command -v "$tool" > /dev/null || skip "$tool is not installed"; done; }

# exits STATUS COMMAND...: runs it, with its output in the files out and err.
exits() {
    wanted=$1 status=0
    shift
    "$@" > out 2> err || status=$?
    [ "$status" = "$wanted" ] || { cat err >&2; fail "$* exited $status, not $wanted"; }
}

# holds FILE TEXT, lacks FILE TEXT
holds() { grep -q -F -e "$2" "$1" || { cat "$1" >&2; fail "$1 lacks '$2'"; }; }
lacks() { ! grep -F -e "$2" "$1" >&2 || fail "$1 holds '$2'"; }

copy() { cp -R "$@" && chmod -R u+w .; }

is_sanitized() { case "$CC $CFLAGS" in *-fsanitize*) true ;; *) false ;; esac; }
is_musl() { case $CC in *musl-gcc*) true ;; *) false ;; esac; }
