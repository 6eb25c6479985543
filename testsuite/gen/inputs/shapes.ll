; Valid IR in shapes that clang seldom or never writes. It runs on the host too.

%inner = type { i8, <2 x i16> }
%outer = type { i1, [2 x %inner], double }

@table = internal constant %outer { i1 true, [2 x %inner] [%inner { i8 -3, <2 x i16> <i16 1, i16 -2> }, %inner zeroinitializer], double 1.0 }
@links = internal constant { i32, ptr } { i32 9, ptr getelementptr (%outer, ptr @table, i32 0, i32 1, i32 0, i32 1) }
@wide = internal constant [2 x i100] [i100 -2, i100 36893488147419103233]
@"odd name" = internal constant [3 x half] [half 0xH3C00, half -5.9604644775390625e-08, half 6.550400e+04]

; Three phis rotate, two swap, and the values from before the last turn are read after the loop.
define ptx_kernel void @phi_cycles(ptr noalias readonly %in, ptr %out, i32 %n) {
entry:
  %first = load <2 x i8>, ptr %in
  %big = load i128, ptr %in
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ 2, %entry ], [ %c.same, %loop ]
  %c = phi i32 [ %n, %entry ], [ %a, %loop ]
  %p = phi i1 [ true, %entry ], [ %q, %loop ]
  %q = phi i1 [ false, %entry ], [ %p, %loop ]
  %pair = phi <2 x i8> [ %first, %entry ], [ %swapped, %loop ]
  %halves = phi i128 [ %big, %entry ], [ %turned, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c.same = bitcast i32 %c to i32
  %swapped = shufflevector <2 x i8> %pair, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %turned = call i128 @llvm.fshl.i128(i128 %halves, i128 %halves, i128 64)
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %n
  br i1 %again, label %loop, label %done
done:
  %flag = sext i1 %p to i32
  %v0 = insertelement <4 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %c.same, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %i, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %flag, i32 3
  store <4 x i32> %v3, ptr %out
  %to = getelementptr i8, ptr %out, i64 16
  store i128 %halves, ptr %to
  %last = getelementptr i8, ptr %out, i64 32
  store <2 x i8> %pair, ptr %last
  ret void
}

; A loop with two entries, blocks out of order, a dead block, and a switch on a byte with garbage.
define ptx_kernel void @tangle(ptr %in, ptr %out, i32 %n) {
  %word = load i16, ptr %in
  %byte = trunc i16 %word to i8
  br label %choose
done:
  %result = phi i32 [ %x.next, %left ], [ %y.next, %right ], [ 7, %choose ], [ 7, %choose ], [ 0, %dead ]
  store i32 %result, ptr %out
  ret void
left:
  %x = phi i32 [ %n, %choose ], [ %y.next, %right ]
  %x.next = add i32 %x, 3
  %x.big = icmp sgt i32 %x.next, 90
  br i1 %x.big, label %done, label %right
dead:
  br label %done
right:
  %y = phi i32 [ 1, %choose ], [ %x.next, %left ]
  %y.next = shl i32 %y, 1
  %y.small = icmp slt i32 %y.next, 70
  br i1 %y.small, label %left, label %done
choose:
  switch i8 %byte, label %left [ i8 -1, label %done  i8 0, label %right  i8 -128, label %done ]
}

define ptx_kernel void @repacking(ptr noalias readonly %in, ptr %out, i32 %n) {
  %bytes = load <8 x i8>, ptr %in, align 2
  %nibbles = trunc <8 x i8> %bytes to <8 x i4>
  %shorts = bitcast <8 x i4> %nibbles to <2 x i16>
  %halves = bitcast <2 x i16> %shorts to <2 x half>
  %negated = fneg <2 x half> %halves
  store <2 x half> %negated, ptr %out, align 1
  %bits = trunc <8 x i8> %bytes to <8 x i1>
  %mask = bitcast <8 x i1> %bits to i8
  %ones = sext <8 x i1> %bits to <8 x i16>
  %long = bitcast <8 x i16> %ones to i128
  %at1 = getelementptr i128, ptr %out, i8 1
  store i128 %long, ptr %at1
  %at2 = getelementptr i8, ptr %at1, i16 -3
  store i8 %mask, ptr %at2
  %three = load <3 x i16>, ptr %in
  %six = bitcast <3 x i16> %three to i48
  %turned = call i48 @llvm.bswap.i48(i48 %six)
  %two = bitcast i48 %turned to <2 x i24>
  %wide = sext <2 x i24> %two to <2 x i64>
  %at3 = getelementptr <2 x i64>, ptr %out, i64 2
  store <2 x i64> %wide, ptr %at3
  ret void
}

define ptx_kernel void @extending_loads(ptr noalias readonly %in, ptr %out, i32 %n) {
  %odd = getelementptr i8, ptr %in, i32 %n
  %a = load <4 x i8>, ptr %in
  %a.wide = sext <4 x i8> %a to <4 x i64>
  store <4 x i64> %a.wide, ptr %out
  %b = load i16, ptr %odd, align 1
  %b.wide = sext i16 %b to i24
  %b.wider = zext i24 %b.wide to i32
  %at1 = getelementptr i32, ptr %out, i32 8
  store i32 %b.wider, ptr %at1
  %c = load i8, ptr %odd
  %c.wide = sext i8 %c to i128
  %at2 = getelementptr i128, ptr %out, i32 3
  store i128 %c.wide, ptr %at2
  %d = load i8, ptr %in
  %d.signed = sext i8 %d to i16
  %d.unsigned = zext i8 %d to i16
  %both = mul i16 %d.signed, %d.unsigned
  %at3 = getelementptr i16, ptr %out, i32 32
  store i16 %both, ptr %at3
  %e = load double, ptr %odd, align 1
  %at4 = getelementptr double, ptr %out, i32 9
  store double %e, ptr %at4, align 2
  ret void
}

define internal signext i8 @narrow(i1 %flag, i8 %byte, %inner %inner, i65 %big) noinline {
  %tag = extractvalue %inner %inner, 0
  %top = ashr i65 %big, 60
  %short = trunc i65 %top to i8
  %sum = add i8 %tag, %short
  %chosen = select i1 %flag, i8 %sum, i8 %byte
  ret i8 %chosen
}

define ptx_kernel void @aggregates(ptr %in, ptr %out, i32 %n) {
  %own = alloca [4 x %inner]
  %all = load [4 x %inner], ptr %in
  %changed = insertvalue [4 x %inner] %all, i8 100, 2, 0
  store [4 x %inner] %changed, ptr %own
  %index = trunc i32 %n to i2
  %middle = getelementptr %inner, ptr %own, i32 2
  %at = getelementptr %inner, ptr %middle, i2 %index
  %picked = load %inner, ptr %at
  %flag = trunc i32 %n to i1
  %byte = trunc i32 %n to i8
  %raw = load i128, ptr %in
  %big = trunc i128 %raw to i65
  %result = call signext i8 @later(i1 %flag, i8 %byte, %inner %picked, i65 %big)
  store i8 %result, ptr %out
  ret void
}

define internal signext i8 @later(i1 %flag, i8 %byte, %inner %inner, i65 %big) noinline {
  %result = tail call signext i8 @narrow(i1 %flag, i8 %byte, %inner %inner, i65 %big)
  ret i8 %result
}

define ptx_kernel void @constants(ptr %in, ptr %out, i32 %n) {
  %link = load ptr, ptr getelementptr ({ i32, ptr }, ptr @links, i32 0, i32 1)
  %lanes = load <2 x i16>, ptr %link
  store <2 x i16> %lanes, ptr %out
  %real = load i64, ptr getelementptr (%outer, ptr @table, i32 0, i32 2)
  %at1 = getelementptr i64, ptr %out, i32 1
  store i64 %real, ptr %at1
  %which = and i32 %n, 1
  %from = getelementptr [2 x i100], ptr @wide, i32 0, i32 %which
  %big = load i100, ptr %from
  %bigger = sext i100 %big to i128
  %at2 = getelementptr i128, ptr %out, i32 1
  store i128 %bigger, ptr %at2
  %halves = load [3 x half], ptr @"odd name"
  %at3 = getelementptr i128, ptr %out, i32 2
  store [3 x half] %halves, ptr %at3
  %at4 = getelementptr i128, ptr %out, i32 3
  store <4 x float> <float 1.0e+00, float -0.0, float 0x36A0000000000000, float 0x7FF0000000000000>, ptr %at4
  ret void
}

define ptx_kernel void @updates(ptr %in, ptr %out, i32 %n) {
  %x = load i64, ptr %in
  %a = atomicrmw or ptr %out, i64 %x monotonic
  %b = atomicrmw umin ptr %out, i64 4611686018427387904 release
  %c = atomicrmw xor ptr %out, i64 %b acquire
  %d = atomicrmw sub ptr %out, i64 -5 acq_rel
  %real = sitofp i32 %n to float
  %at = getelementptr i64, ptr %out, i32 1
  %e = atomicrmw fsub ptr %at, float %real monotonic
  %f = atomicrmw fadd ptr %at, float 0.5 monotonic
  %lanes = insertelement <2 x float> <float 0.25, float poison>, float %f, i32 1
  %sum = call float @llvm.vector.reduce.fadd.v2f32(float 3.0, <2 x float> %lanes)
  %next = getelementptr float, ptr %at, i32 1
  store volatile float %sum, ptr %next
  %g = atomicrmw fmax ptr %next, float -20.0 monotonic
  %which = and i32 %n, 7
  %byte = getelementptr i8, ptr %out, i32 %which
  %h = atomicrmw add ptr %byte, i8 -77 seq_cst
  %i = atomicrmw nand ptr %out, i64 %x monotonic
  %short = getelementptr i16, ptr %out, i32 3
  %j = atomicrmw min ptr %short, i16 -9 monotonic
  %k = cmpxchg ptr %byte, i8 -1, i8 %h acq_rel monotonic
  %last = getelementptr i64, ptr %out, i32 2
  store { i8, i1 } %k, ptr %last
  ret void
}
