; What the host cannot run. The first two kernels are run; ptxas takes them all.

@stage = internal addrspace(3) global [4 x i8] undef
@total = internal addrspace(3) global [8 x i32] zeroinitializer
@dynamic = external addrspace(3) global [0 x float], align 16
@count = weak addrspace(1) global i64 0

define ptx_kernel void @reverse_and_sum(ptr noalias readonly %in, ptr %out, i32 %n) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %from = getelementptr i8, ptr %in, i32 %thread
  %byte = load i8, ptr %from
  %own = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @stage to ptr), i32 %thread
  store i8 %byte, ptr %own
  %word = zext i8 %byte to i32
  %old = atomicrmw add ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @total, i32 7), i32 %word syncscope("block") monotonic
  call void @llvm.nvvm.barrier0()
  %flipped = xor i32 %thread, -1
  %mirror = add i32 %size, %flipped
  %other = getelementptr i8, ptr addrspace(3) @stage, i32 %mirror
  %generic = addrspacecast ptr addrspace(3) %other to ptr
  %number = ptrtoint ptr %generic to i64
  %again = inttoptr i64 %number to ptr
  %shared = addrspacecast ptr %again to ptr addrspace(3)
  %theirs = load i8, ptr addrspace(3) %shared
  %sum = load i8, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @total, i32 7)
  %result = add i8 %theirs, %sum
  %to = getelementptr i8, ptr %out, i32 %thread
  store i8 %result, ptr %to
  ret void
}

define ptx_kernel void @approximations(ptr %in, ptr %out, i32 %n) {
  %pair = load <2 x float>, ptr %in
  %x = extractelement <2 x float> %pair, i32 0
  %y = extractelement <2 x float> %pair, i32 1
  %f0 = call fast float @llvm.pow.f32(float %x, float %y)
  %f1 = call afn float @llvm.exp.f32(float %x)
  %f2 = call afn float @llvm.exp2.f32(float %x)
  %f3 = call afn float @llvm.exp10.f32(float %x)
  %f4 = call afn float @llvm.log.f32(float %x)
  %f5 = call afn float @llvm.log2.f32(float %x)
  %f6 = call afn float @llvm.log10.f32(float %x)
  %f7 = call afn float @llvm.sin.f32(float %x)
  %f8 = call afn float @llvm.cos.f32(float %x)
  %a0 = insertvalue [9 x float] poison, float %f0, 0
  %a1 = insertvalue [9 x float] %a0, float %f1, 1
  %a2 = insertvalue [9 x float] %a1, float %f2, 2
  %a3 = insertvalue [9 x float] %a2, float %f3, 3
  %a4 = insertvalue [9 x float] %a3, float %f4, 4
  %a5 = insertvalue [9 x float] %a4, float %f5, 5
  %a6 = insertvalue [9 x float] %a5, float %f6, 6
  %a7 = insertvalue [9 x float] %a6, float %f7, 7
  %a8 = insertvalue [9 x float] %a7, float %f8, 8
  store [9 x float] %a8, ptr %out, align 16
  ret void
}

define ptx_kernel void @warp(ptr addrspace(1) %out, i1 zeroext %flag, half %h, <2 x float> %v, ptr byval({ i8, i32 }) %pair) #0 {
  %x = extractelement <2 x float> %v, i32 1
  %y = call float @llvm.nvvm.shfl.sync.down.f32(i32 -1, float %x, i32 1, i32 31)
  %ballot = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %flag)
  %any = call i1 @llvm.nvvm.barrier.cta.red.or.aligned.all(i32 0, i1 true)
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %time = call i64 @llvm.nvvm.read.ptx.sreg.clock64()
  %old = atomicrmw max ptr addrspace(1) @count, i64 %time syncscope("device") monotonic
  %at = getelementptr float, ptr addrspace(3) @dynamic, i32 %lane
  store float %y, ptr addrspace(3) %at
  %tag = load i8, ptr %pair
  %index = select i1 %any, i8 %tag, i8 3
  %to = getelementptr { i32, half }, ptr addrspace(1) %out, i8 %index
  %first = insertvalue { i32, half } poison, i32 %ballot, 0
  %both = insertvalue { i32, half } %first, half %h, 1
  store { i32, half } %both, ptr addrspace(1) %to
  ret void
}

attributes #0 = { nounwind "nvvm.maxntid"="32,2" "nvvm.minctasm"="2" }
