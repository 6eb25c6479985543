define float @first(float %x) {
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}

define i32 @second(i8 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
