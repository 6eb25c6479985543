; The spelling of 2011: typed pointers, blocks without labels, attributes after the parameters.
target datalayout = "e-p:64:64-i64:64:64-f64:64:64-n1:8:16:32:64"
target triple = "ptx64--"

@weights = internal constant [3 x i16] [i16 10, i16 20, i16 -30]

define ptx_device i1 @is_even(i8) nounwind readnone {
  %2 = trunc i8 %0 to i1                          ; <i1> [#uses=1]
  %3 = xor i1 %2, true
  ret i1 %3
}

define void @weigh(i8* nocapture %in, i8* %out, i32 %n) nounwind {
  %1 = tail call i16 @llvm.ptx.read.tid.x() nounwind
  %2 = zext i16 %1 to i32
  call void @llvm.ptx.bar.sync(i32 0)
  %3 = icmp slt i32 %2, %n
  br i1 %3, label %4, label %15

; <label>:4                                       ; preds = %0
  %5 = getelementptr inbounds i8* %in, i32 %2
  %6 = volatile load i8* %5, align 1, !tbaa !1
  %7 = sext i8 %6 to i16
  %8 = getelementptr i16* getelementptr inbounds ([3 x i16]* @weights, i32 0, i32 0), i32 %2
  %9 = load i16* %8
  %10 = mul nsw i16 %7, %9
  %11 = call ptx_device i1 (i8)* @is_even(i8 %6)
  %12 = sext i1 %11 to i16
  %13 = bitcast i8* %out to [2 x i16]*
  %14 = getelementptr [2 x i16]* %13, i32 %2, i32 0
  store i16 %10, i16* %14
  %second = getelementptr i16* %14, i64 1
  store i16 %12, i16* %second, align 2
  br label %15

; <label>:15
  ret void
}

declare i16 @llvm.ptx.read.tid.x() nounwind readnone
declare void @llvm.ptx.bar.sync(i32)

!nvvm.annotations = !{!0}
!0 = metadata !{void (i8*, i8*, i32)* @weigh, metadata !"kernel", i32 1}
!1 = metadata !{metadata !"omnipotent char", null}
