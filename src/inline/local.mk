GRAMMAR_OUTPUTS += grammar/asm_scanner.c

EXTRA_DIST += grammar/asm_scanner.l
libcore_la_SOURCES += \
	grammar/asm_scanner.c \
	src/inline/constraints.c src/inline/constraints.h \
	src/inline/cxx_token.c src/inline/cxx_token.h \
	src/inline/declarations.c \
	src/inline/effects.c \
	src/inline/evidence.c src/inline/evidence.h \
	src/inline/expand.c \
	src/inline/find.c \
	src/inline/fragment.c src/inline/fragment.h \
	src/inline/inline.c src/inline/inline.h \
	src/inline/mapped_text.c src/inline/mapped_text.h \
	src/inline/read.c src/inline/read.h \
	src/inline/recognize.c src/inline/recognize.h \
	src/inline/shared_names.c src/inline/shared_names.h \
	src/inline/statement.h \
	src/inline/translate.c \
	src/inline/trial.c src/inline/trial.h

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/inline
TESTS += testsuite/unit/inline
testsuite_unit_inline_SOURCES = testsuite/unit/inline.c $(UNIT_SOURCES)
testsuite_unit_inline_LDADD = $(UNIT_LIBS)
endif
