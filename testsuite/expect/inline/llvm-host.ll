target triple = "x86_64-unknown-linux-gnu"
define void @host() {
  call void asm sideeffect "abs.u32 $0, 1;", ""()
  ret void
}
