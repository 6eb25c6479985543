# gen declares what llc declares. With llc 22 at hand, that is checked too.
. "$(dirname "$0")/common.sh"
ir=$top_srcdir/testsuite/gen/inputs/attributes.ll

declares() {
    tr -s ' \t' '  ' < out > ptx
    for text in '.align 8 .b8 pair[8]' '.align 8 .b8 pairs[4]' '.align 1 .b8 small[16]' \
        '.align 2 .b8 stated[1]' '.common .global .align 4' '.ptr .shared .align 16' \
        '.ptr .const .align 1' '.ptr .global .align 1' '.param .align 64' cvta.param.u64 \
        '.local .align 8' .cas.b32; do
        holds ptx "$text"
    done
}
exits 0 ptxkit gen --arch sm_80 "$ir"
declares
lacks ptx __nvvm_reflect
holds ptx '{800, 1}'
if command -v llc-22 > /dev/null; then
    exits 0 llc-22 -mcpu=sm_80 -mattr=+ptx78 -o - "$ir"
    declares
fi

# The optimizer takes a variable of more than 16 bytes to be aligned to 16.
echo '@large = addrspace(1) global [17 x i8] zeroinitializer' > large.ll
exits 0 ptxkit gen large.ll
holds out '.align 16 .b8 large[17]'

refuses() {
    printf '%s\n' "$2" > refused.ll
    exits 1 ptxkit gen refused.ll
    holds err "$1"
}
refuses "appending linkage" '@list = appending global [1 x i32] [i32 1]'
refuses "must be zero" '@x = common global i32 1'
refuses trap-func-name 'define void @f() { call void @llvm.trap() #0
ret void }
attributes #0 = { "trap-func-name"="stop" }'
refuses instrument-function 'define void @f() "instrument-function-entry-inlined"="g" { ret void }'
refuses "only a kernel's" 'define void @f(ptr byval(i32) "nvvm.grid_constant" %p) { ret void }'
refuses "this alignment" \
    'define ptx_kernel void @f(ptr byval(i32) align 256 "nvvm.grid_constant" %p) { ret void }'
refuses nvvm.novel 'define ptx_kernel void @f(ptr "nvvm.novel" %p) { ret void }'
refuses "constant string" 'declare i32 @__nvvm_reflect(ptr)
define i32 @f(ptr %p) { %x = call i32 @__nvvm_reflect(ptr %p)
ret i32 %x }'
