// flags: -Wasm-skipped
const char *whole = R"(
// A comment may come first.
.version 8.0
.target sm_80
.address_size 64
.entry k() {
    .reg .b32 %r; .reg .b64 %d;
    add.s32 %r, %d, 1; // error: register-width
    abs.u32 %r, %r;    // ptxkit: ignore instruction-type
}
)";
const char pieces[] = ".version 8.0\n.target sm_80\n"
                      ".entry k() { membar.gll; }\n\0"; // error: bad-modifier
// ptxkit: ignore bad-modifier
const char *meant = ".version 8.0\n.target sm_80\n"
                    ".entry k() { membar.gll; }\n";

const char *for_printf = ".version 8.0\n.target sm_%d\n.entry k() { ret; }";      // warning: asm-skipped "template"
const char *for_format = ".version 8.0\n.target sm_80\n.entry {}() {{ ret; }}";   // warning: asm-skipped
const char *start = ".version 8.0\n.target sm_80\n.entry k() {\n";                // warning: asm-skipped
const char *with_macro = ".version 8.0\n.target sm_80\n.entry k() { mov" TYPE "}"; // warning: asm-skipped
const char *no_module[] = {".version ", ".target", "the .version and .target of an .entry"};
