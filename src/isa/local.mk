ISA_TABLES = \
	$(srcdir)/grammar/isa/common.isa \
	$(srcdir)/grammar/isa/integer.isa \
	$(srcdir)/grammar/isa/float.isa \
	$(srcdir)/grammar/isa/half.isa \
	$(srcdir)/grammar/isa/compare.isa \
	$(srcdir)/grammar/isa/logic.isa \
	$(srcdir)/grammar/isa/move.isa \
	$(srcdir)/grammar/isa/convert.isa \
	$(srcdir)/grammar/isa/video.isa \
	$(srcdir)/grammar/isa/control.isa \
	$(srcdir)/grammar/isa/misc.isa \
	$(srcdir)/grammar/isa/memory.isa \
	$(srcdir)/grammar/isa/address.isa \
	$(srcdir)/grammar/isa/atomic.isa \
	$(srcdir)/grammar/isa/barrier.isa \
	$(srcdir)/grammar/isa/warp.isa \
	$(srcdir)/grammar/isa/mbarrier.isa \
	$(srcdir)/grammar/isa/copy.isa \
	$(srcdir)/grammar/isa/tensor.isa \
	$(srcdir)/grammar/isa/fabric.isa \
	$(srcdir)/grammar/isa/multimem.isa \
	$(srcdir)/grammar/isa/texture.isa \
	$(srcdir)/grammar/isa/surface.isa \
	$(srcdir)/grammar/isa/wmma.isa \
	$(srcdir)/grammar/isa/mma.isa \
	$(srcdir)/grammar/isa/wgmma.isa \
	$(srcdir)/grammar/isa/tcgen05.isa \
	$(srcdir)/grammar/isa/sparse.isa \
	$(srcdir)/grammar/isa/llvm2011.isa

TABLE_COMPILER = \
	$(srcdir)/src/isa/compiler/expressions.c \
	$(srcdir)/src/isa/compiler/main.c \
	$(srcdir)/src/isa/compiler/operands.c \
	$(srcdir)/src/isa/compiler/output.c \
	$(srcdir)/src/isa/compiler/statements.c \
	$(srcdir)/src/isa/compiler/tokens.c \
	$(srcdir)/src/isa/compiler/words.c \
	$(srcdir)/src/base/arena.c \
	$(srcdir)/src/base/buffer.c \
	$(srcdir)/src/base/job.c \
	$(srcdir)/src/base/vector.c \
	$(srcdir)/src/isa/meaning.c \
	$(srcdir)/src/isa/release.c \
	$(srcdir)/src/isa/target.c \
	$(srcdir)/src/isa/types.c
TABLE_COMPILER_INCLUDED = \
	$(srcdir)/src/isa/compiler/compiler.h \
	$(srcdir)/src/isa/compiler/tokens.h \
	$(srcdir)/src/isa/meaning.h \
	$(srcdir)/src/isa/operand_spec.h \
	$(srcdir)/src/isa/release.h \
	$(srcdir)/src/isa/target.h \
	$(srcdir)/src/isa/table.h \
	$(srcdir)/src/isa/types.h

src/isa/compile-table: $(TABLE_COMPILER) $(TABLE_COMPILER_INCLUDED)
	$(AM_V_CCLD)$(MKDIR_P) src/isa && $(CC_FOR_BUILD) -std=c11 -D_GNU_SOURCE -I$(srcdir)/src \
		$(WARNING_CFLAGS) -o $@ $(TABLE_COMPILER)

# Every file includes words.h, so it is replaced only when the vocabulary changes.
src/isa/table.c: src/isa/compile-table $(ISA_TABLES)
	$(AM_V_GEN)src/isa/compile-table src/isa/words.new $@.new $(ISA_TABLES) && \
		{ cmp -s src/isa/words.new src/isa/words.h || cp src/isa/words.new src/isa/words.h; } && \
		rm src/isa/words.new && mv $@.new $@
src/isa/words.h: src/isa/table.c
	@test -f $@ || { rm src/isa/table.c && $(MAKE) $(AM_MAKEFLAGS) src/isa/table.c; }

BUILT_SOURCES += src/isa/words.h
CLEANFILES += src/isa/compile-table src/isa/table.c src/isa/words.h
EXTRA_DIST += $(ISA_TABLES) src/isa/compiler

nodist_libcore_la_SOURCES += src/isa/table.c
libcore_la_SOURCES += \
	src/isa/describe.c src/isa/describe.h \
	src/isa/evaluate.c src/isa/evaluate.h \
	src/isa/form_options.c src/isa/form_options.h \
	src/isa/meaning.c src/isa/meaning.h \
	src/isa/explain/directives.c \
	src/isa/explain/explain.c src/isa/explain/explain.h \
	src/isa/explain/family.c \
	src/isa/explain/form.c \
	src/isa/explain/instance.c \
	src/isa/explain/operands.c \
	src/isa/explain/parts.h \
	src/isa/explain/specials.c \
	src/isa/explain/witness.c \
	src/isa/match.c src/isa/match.h \
	src/isa/notation.c src/isa/notation.h \
	src/isa/operand_spec.h \
	src/isa/release.c src/isa/release.h \
	src/isa/resolve.c src/isa/resolve.h \
	src/isa/signature.h \
	src/isa/special.c src/isa/special.h \
	src/isa/table.h \
	src/isa/target.c src/isa/target.h \
	src/isa/types.c src/isa/types.h \
	src/isa/vocabulary.c

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/explain
TESTS += testsuite/unit/explain
testsuite_unit_explain_SOURCES = testsuite/unit/explain.c $(UNIT_SOURCES)
testsuite_unit_explain_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/unit/isa
TESTS += testsuite/unit/isa
testsuite_unit_isa_SOURCES = testsuite/unit/isa.c $(UNIT_SOURCES)
testsuite_unit_isa_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/unit/decode
TESTS += testsuite/unit/decode
testsuite_unit_decode_SOURCES = testsuite/unit/decode.c $(UNIT_SOURCES)
testsuite_unit_decode_LDADD = $(UNIT_LIBS)
endif

TESTS += testsuite/scripts/table-compiler.sh
