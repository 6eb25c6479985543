; // flags: -Wasm-skipped
target triple = "nvptx64-nvidia-cuda"
module asm ".global .u32 counter;" ; warning: asm-skipped "outside any function"
@table = addrspace(1) global i32 0

define void @f(i32 %x, i64 %asm) {
  %a = call i32 asm "popc.b32 $0, $1;", "=r,r"(i32 %x)
  %b = call i32 asm "popc.b64 $0, $1;", "=r,r"(i32 %x) ; error: register-width "'$1'"
  %c = call i32 asm sideeffect "{\0A\09.pragma \22nounroll\22;\0AL${:uid}: abs.u32 $0, 1;\0A}", "=r,~{memory}"() ; error: instruction-type
  %d = call i64 asm "mov.u64 $0, table;", "=l"()
  %e = call { i32, i32 } asm "mov.b64 {$0, _}, $2;", "=r,=r,l"(i64 %asm) ; warning: asm-output-unwritten
  call void asm sideeffect "trap", ""() ; error: missing-semicolon
  call void asm sideeffect "trap", ""() ; ptxkit: ignore missing-semicolon
  ; call void asm sideeffect "trap", ""()
  ret void
}
