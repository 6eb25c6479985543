; Attributes and defaults that change what a module means.
target triple = "nvptx64-nvidia-cuda"

@pair = addrspace(1) global { i32, i32 } { i32 1, i32 2 }
@pairs = external addrspace(1) global [2 x { i8, i8 }]
@small = addrspace(1) global [16 x i8] zeroinitializer
@stated = addrspace(1) global { i8 } zeroinitializer, align 2
@kept = global ptr null
@merged = common addrspace(1) global i32 0
@arch = private addrspace(4) constant [12 x i8] c"__CUDA_ARCH\00"
@ftz = private addrspace(4) constant [11 x i8] c"__CUDA_FTZ\00"
@other = private constant [6 x i8] c"OTHER\00"

define void @use(ptr %p) noinline {
  store volatile ptr %p, ptr @kept
  ret void
}

declare i32 @__nvvm_reflect(ptr)
declare i32 @llvm.nvvm.reflect(ptr)

define ptx_kernel void @spaces(ptr addrspace(3) align 16 %s, ptr addrspace(4) %c, ptr addrspace(1) %g) {
  %x = load i32, ptr addrspace(4) %c
  store i32 %x, ptr addrspace(3) %s
  ret void
}

define ptx_kernel void @in_place(ptr byval([4 x i32]) align 64 "nvvm.grid_constant" %map) {
  call void @use(ptr %map)
  ret void
}

define void @on_the_stack() {
  %pair = alloca { i8, i8 }
  call void @use(ptr %pair)
  ret void
}

define ptx_kernel void @reflect(ptr %in, ptr %out, i32 %n) {
  %arch = call i32 @__nvvm_reflect(ptr addrspacecast (ptr addrspace(4) @arch to ptr))
  %name = addrspacecast ptr addrspace(4) @ftz to ptr
  %ftz = call i32 @llvm.nvvm.reflect(ptr %name)
  %other = call i32 @__nvvm_reflect(ptr @other)
  %one = insertelement <3 x i32> poison, i32 %arch, i32 0
  %two = insertelement <3 x i32> %one, i32 %ftz, i32 1
  %all = insertelement <3 x i32> %two, i32 %other, i32 2
  store <3 x i32> %all, ptr %out
  ret void
}

define ptx_kernel void @subtract(ptr %in, ptr %out, i32 %n) {
  %x = load float, ptr %in
  %old = atomicrmw fsub ptr %out, float %x monotonic
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"nvvm-reflect-ftz", i32 1}
