#!/bin/sh
# An installed copy works by itself: the command, its links, and the library through pkg-config.
. "$(dirname "$0")/common.sh"
need pkg-config nm

exits 0 "$MAKE" -C "$top_builddir" install DESTDIR="$scratch/root"
installed() { find "$scratch/root" -name "$1" ! -type d ! -path '*/bash-completion/*'; }
libraries=$(dirname "$(dirname "$(installed ptxkit.pc)")")
export PKG_CONFIG_LIBDIR="$libraries/pkgconfig" PKG_CONFIG_SYSROOT_DIR="$scratch/root"
export PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1 LD_LIBRARY_PATH="$libraries"

exits 0 "$(installed ptxkit)" check "$examples/saxpy.ptx"
for link in as nvptx-none-as ptxas; do
    [ "$(installed $link | xargs readlink -f)" = "$(installed ptxkit | xargs readlink -f)" ] ||
        fail "$link does not lead to ptxkit"
done

run_example() {
    exits 0 $CC $CFLAGS -std=c99 -Wall -Werror "$examples/library/check.c" $LDFLAGS "$@" -o check
    exits 0 ./check
    holds out "line 7, register-width: "
    holds out "see line 5: "
    holds out "    mov.u32 %r, %tid.x;"
}
exports_only_its_own() {
    nm "$@" --defined-only --extern-only | awk 'NF == 3 { print $3 }' > symbols
    holds symbols ptxkit_check
    ! grep -v '^ptxkit_' symbols || fail "$* exports other names"
}

run_example $(pkg-config --cflags --libs ptxkit)
if [ -f "$libraries/libptxkit.a" ]; then
    exports_only_its_own "$libraries/libptxkit.a"
    run_example "$libraries/libptxkit.a" $(pkg-config --static --cflags --libs ptxkit)
fi

sed -n '/^\.EX/,/^\.EE/{/^\.E/d;s/\\-/-/g;s/\\e/\\/g;p;}' "$(installed libptxkit.3)" > manual.c
exits 0 $CC $CFLAGS manual.c $LDFLAGS $(pkg-config --static --cflags --libs ptxkit) -o manual
exits 0 ./manual

if command -v c++ > /dev/null && ! is_sanitized && ! is_musl; then
    exits 0 c++ -x c++ -Wall -Werror manual.c $(pkg-config --static --cflags --libs ptxkit) -o manual
    exits 0 ./manual
fi

if [ -f "$libraries/libptxkit.so" ]; then
    exports_only_its_own --dynamic "$libraries/libptxkit.so"
    if command -v python3 > /dev/null && ! is_sanitized && ! is_musl; then
        exits 1 python3 "$examples/library/check.py" "$examples/bad/register-width.ptx"
        holds err "register-width.ptx:14:18: error: "
        exits 0 python3 "$examples/library/check.py" --normalize "$examples/saxpy.ptx"
        ptxkit normalize "$examples/saxpy.ptx" | cmp - out
    fi
fi

exits 0 "$MAKE" -C "$top_builddir" uninstall DESTDIR="$scratch/root"
[ -z "$(find root ! -type d)" ] || fail "uninstall left $(find root ! -type d)"
