#!/bin/sh
# GCC builds an OpenMP program with ptxkit as its nvptx assembler. Where CUDA is installed, ptxas
# must take every module of the image and nvlink must link them.
. "$(dirname "$0")/common.sh"

for gcc in gcc gcc-15 gcc-14 gcc-13 gcc-12 ""; do
    [ -n "$gcc" ] || skip "no GCC with nvptx offloading is installed"
    command -v "$gcc" > /dev/null && [ -x "$("$gcc" -print-prog-name=accel/nvptx-none/mkoffload)" ] &&
        break
done

cat > program.c << 'END'
#include <stdio.h>
#pragma omp declare target
extern int weights[4];
int *first = weights;
int weights[4] = {1, 2, 3, 4};
#pragma omp end declare target
int main(void)
{
    int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(tofrom : sum)
    for (int i = 0; i < 100; i++)
        sum += i * weights[i % 4] + (i < 0 ? *first : 0);
    printf("%d\n", sum);
}
END
mkdir tools
ln -s "$top_builddir/ptxkit" tools/as
exits 0 "$gcc" -v -g -O2 -fopenmp -foffload=nvptx-none \
    -foffload-options=nvptx-none=-B"$scratch/tools/" -save-temps program.c -o program
holds err "$scratch/tools/as "
exits 0 env OMP_TARGET_OFFLOAD=disabled ./program
holds out 12500

# The linker's output is the modules one after another, each ended by a NUL.
tr '\0' '\f' < program.xnvptx-none.mkoffload |
    awk 'BEGIN { RS = "\f" } NF { name = "module" NR ".ptx"; print > name; close(name) }'
holds module1.ptx '//:FUNC_MAP "main$_omp_fn$0"'
[ -f module2.ptx ] || fail "the linker found no reference to the runtime"
exits 0 ptxkit check -w module*.ptx

if ptxas --version 2> /dev/null | grep -q NVIDIA && command -v nvlink > /dev/null; then
    for module in module*.ptx; do
        exits 0 ptxas -c -O0 -arch=sm_75 "$module" -o "$module.cubin"
    done
    exits 0 nvlink -arch=sm_75 module*.cubin -o image.cubin
    echo "ptxas and nvlink took $(ls module*.cubin | wc -l) modules"
fi
