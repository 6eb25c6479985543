define ptx_kernel void @clamp(ptr noalias readonly %in, ptr %out, i32 %n) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %work, label %done
work:
  %from = getelementptr i8, ptr %in, i32 %i
  %byte = load i8, ptr %from
  %word = sext i8 %byte to i32
  %low = icmp slt i32 %word, -100
  %result = select i1 %low, i32 -100, i32 %word
  %to = getelementptr i32, ptr %out, i32 %i
  store i32 %result, ptr %to
  br label %done
done:
  ret void
}
