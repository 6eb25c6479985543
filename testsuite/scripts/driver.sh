#!/bin/sh
# Programs run against the stand-in driver: testsuite/driver/client.c, and the shell.
. "$(dirname "$0")/common.sh"
libraries=$top_builddir/src/driver/.libs
[ -f "$libraries/libcuda.so" ] || skip "the stand-in driver is not built as libcuda.so"

cp "$top_srcdir/testsuite/driver/kernels.ptx" .
build_client() {
    exits 0 $CC $CFLAGS "$@" -pthread "$top_srcdir/testsuite/driver/client.c" $LDFLAGS -L"$libraries" -lcuda -o client
}
# plays STATUS SCENE [OPTION]...
plays() {
    status_wanted=$1 scene=$2
    shift 2
    exits "$status_wanted" ptxkit run "$@" -- ./client kernels.ptx "$scene"
    holds out done
}
once() { [ "$(grep -c -F -e "$1" err)" = 1 ] || { cat err >&2; fail "'$1' is not said once"; }; }

header=${CUDA_HOME:-/usr/local/cuda}/include
if grep -q 'define CUDA_VERSION 13' "$header/cuda.h" 2> /dev/null; then
    build_client -DWITH_CUDA_HEADER -I"$header"
    plays 0 correct
fi
build_client
plays 0 correct
holds out "GPU 9.0"
holds out hello
lacks err error:
once "does not support cuTexObjectDestroy"
plays 0 correct -w -j3 --arch sm_100
holds out "GPU 10.0"
exits 3 ptxkit run --arch sm_86 -- ./client kernels.ptx correct
holds err "[arch-mismatch]"

plays 1 race
once "[data-race]"
plays 1 race --color=always
holds err "$(printf '\033')"
plays 0 race -w
plays 0 race -Wno-data-race
[ ! -s err ] || fail "a rule that is off is reported"
plays 0 race -Wno-error=data-race
once "warning: "
plays 1 unset
holds err "in thread 1 of block 0"
lacks err "times in all"
plays 1 overrun -w
once "[out-of-bounds]"
plays 1 invalid
holds err "<module 1, k>:4:"
plays 1 machine-code
once "only PTX text can run"
plays 1 runtime
once "CUDA runtime library"
exits 3 ptxkit run --max-steps 2 -- ./client kernels.ptx race
holds err "--max-steps"

# Findings get past a runner that hides stderr, once for all processes; its own failure comes first.
exits 7 ptxkit run -- sh -c 'for _ in 1 2; do ./client kernels.ptx race 2> /dev/null; done; exit 7'
once "[data-race]"
exits 0 env LD_LIBRARY_PATH="$libraries" ./client kernels.ptx race
once "[data-race]"

mkdir temporary
echo input | exits 0 env TMPDIR="$PWD/temporary" ptxkit run -- sh -c 'cat; echo "$@"' - -w --grid
holds out input
holds out "-w --grid"
rmdir temporary
exits 143 ptxkit run -- sh -c 'kill -TERM $$'
exits 9 ptxkit run -- sh -c 'trap "kill \$!; exit 9" TERM; sleep 20 & kill -TERM $PPID; wait'
exits 2 ptxkit run -- ./absent
holds err "cannot run './absent'"
exits 2 ptxkit run --grid 2 -- true
exits 0 ptxkit run --kernel meet --block 1 -- kernels.ptx

# It exports the API alone, and what is supported is so for per-thread default streams too.
need nm
nm --dynamic --defined-only "$libraries/libcuda.so" | awk '
    $3 !~ /^(cu[A-Z]|_)/ { print "exports " $3 }
    { kind[$3] = $2 }
    END { for (name in kind) {
        plain = name
        if (sub(/_pt(ds|sz)$/, "", plain) && kind[plain] != kind[name]) print "differs: " name
    } }' > wrong
[ ! -s wrong ] || fail "$(cat wrong)"
