#!/bin/sh
# run.sh SOURCE_DIRECTORY WORK_DIRECTORY SECONDS TARGET...
# Runs each fuzzer in turn, from the project's own inputs and what earlier runs have found.
set -eu
export LC_ALL=C
top=$1 work=$2 seconds=$3
shift 3

# Each function of the IR files, with everything that stands outside the functions.
split_ir() {
    for file in "$top"/testsuite/gen/*.ll; do
        awk '/^define/ { inside = ++count } { text[inside + 0] = text[inside + 0] $0 "\n" }
             /^}/ { inside = 0 }
             END { for (i = 1; i <= count; i++) print text[0] text[i] "// -----" }' "$file"
    done
}

inputs() {
    case $1 in
    llvm) split_ir ;;
    inline) find "$top/testsuite" "$top/examples" -name '*.cu' -exec sed '$a// -----' {} \; ;;
    *) find "$top/testsuite" "$top/examples" -name '*.ptx' -exec sed '$a// -----' {} \; ;;
    esac
}

words() {
    if [ "$1" = llvm ]; then
        cat "$top/src/gen/keywords.c" "$top/src/gen/intrinsic_table.c" |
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
    words "$target" | sort -u | sed -n 's/^.\{1,60\}$/"&"/p' >"$work/$target.dict"
    "$work/fuzz-$target" -max_total_time="$seconds" -max_len=4096 -timeout=10 -print_final_stats=1 \
        -dict="$work/$target.dict" -artifact_prefix="$work/$target-" ${FUZZ_FLAGS-} \
        "$work/corpus-$target" "$work/seeds-$target"
done
