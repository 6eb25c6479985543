#!/bin/sh
# run.sh SOURCE_DIRECTORY WORK_DIRECTORY SECONDS TARGET...
# Runs each fuzzer in turn, from the project's own inputs and what earlier runs have found.
set -eu
export LC_ALL=C
top=$1 work=$2 seconds=$3
shift 3

# Each function, with the types and those other lines that are about a name in it.
split_ir() {
    awk '/^define/ { inside = ++count }
         inside { functions[inside] = functions[inside] $0 "\n" }
         !inside && /^[^;]/ { others[++other_count] = $0 }
         /^}/ { inside = 0 }
         END {
             for (i = 1; i <= count; i++) {
                 for (j = 1; j <= other_count; j++) {
                     line = others[j]
                     if (match(line, /@[-A-Za-z0-9_.$]+/) ? index(functions[i], substr(line, RSTART, RLENGTH)) \
                                                          : line ~ /^(%|target|!nvvm)/)
                         print line
                 }
                 print functions[i] "// -----"
             }
         }'
}

ir_inputs() {
    find "$top/testsuite" -name '*.ll' | while read -r file; do
        sed '$a// -----' "$file"
        split_ir <"$file"
    done
    command -v "${CLANG:=clang-22}" >/dev/null || return 0
    for file in "$top"/testsuite/gen/inputs/*.c; do
        "$CLANG" --target=nvptx64 -march=sm_80 -O2 -ffreestanding -fno-math-errno -nogpulib -w \
            -S -emit-llvm -o - "$file" | split_ir
    done
}

inputs() {
    case $1 in
    llvm) ir_inputs ;;
    inline) find "$top/testsuite" "$top/examples" -name '*.cu' -exec sed '$a// -----' {} \; ;;
    python) sed 's|^def |// -----\n&|; $a// -----' "$top"/testsuite/expect/inline/*.py ;;
    rust) sed 's|^pub |// -----\n&|; $a// -----' "$top"/testsuite/expect/inline/*.rs ;;
    llvm_asm) sed -s '$a// -----' "$top"/testsuite/expect/inline/*.ll ;;
    *) find "$top/testsuite" "$top/examples" -name '*.ptx' -exec sed '$a// -----' {} \; ;;
    esac
}

words() {
    if [ "$1" = llvm ]; then
        cat "$top/src/gen/llvm/keywords.c" "$top/src/gen/lower/intrinsic_table.c" |
            grep -o '"[a-z_0-9.]*"' | tr -d '"'
    else
        sed -n 's/^"\([^"\\]*\)".*/\1/p' "$top/grammar/ptx_scanner.l"
        sed 's/#.*//' "$top"/grammar/isa/*.isa | grep -o '[a-z][a-zA-Z0-9_]*\(::[a-zA-Z0-9_]*\)*' |
            sed 'p; s/^/./'
        printf '%s\n' '/*' '*/' '//' '\x0d\x0a' '\x0a# 1 \"a\"\x0a' '// ptxkit: ignore '
    fi
}

for target; do
    mkdir -p "$work/seeds-$target" "$work/corpus-$target"
    inputs "$target" | awk -v directory="$work/seeds-$target" -f "$top/testsuite/fuzz/seeds.awk"
    [ -f "$work/seeds-$target/1" ] || { echo "no input for $target" >&2; exit 1; }
    words "$target" | sort -u | sed -n 's/^.\{1,60\}$/"&"/p' >"$work/$target.dict"
    "$work/fuzz-$target" -max_total_time="$seconds" -max_len=4096 -timeout=10 -print_final_stats=1 \
        -dict="$work/$target.dict" -artifact_prefix="$work/$target-" ${FUZZ_FLAGS-} \
        "$work/corpus-$target" "$work/seeds-$target"
done
