// BEGIN PREAMBLE
	.version	7.8
	.target	sm_90
	.address_size 64
// END PREAMBLE

// BEGIN GLOBAL FUNCTION DEF: run
.visible .entry run
{
	.reg.u32 %r1;
	.file 1 "a{b;.c"
	.loc 1 2 3
	ld.shared::cta.u32	%r1, [lock]; // }
	call helper;
	ret;
}
//:FUNC_MAP "run"

// BEGIN GLOBAL VAR DEF: head
	.weak .global .align 8 .u64 head[2] = { generic(middle), generic(tail) + 4 };
//:VAR_MAP "head"
// BEGIN VAR DEF: middle
	.global .align 8 .u64 middle[1] = { generic(tail) };
// BEGIN VAR DEF: tail
	.const .align 4 .u32 tail[2] = { 1, 2 }; // the last
//:VAR_MAP "tail"
//:IND_FUNC_MAP "helper"

// BEGIN GLOBAL FUNCTION DECL: helper
.extern .func helper;

// BEGIN GLOBAL VAR DECL: lock
.extern .shared .u32 lock[1];
