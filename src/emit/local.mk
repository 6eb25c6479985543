libcore_la_SOURCES += \
	src/emit/comments.c src/emit/comments.h \
	src/emit/diff/correspond.c src/emit/diff/correspond.h \
	src/emit/diff/diff.c src/emit/diff/diff.h \
	src/emit/diff/listing.c src/emit/diff/listing.h \
	src/emit/diff/placeless.c src/emit/diff/placeless.h \
	src/emit/labels.c src/emit/labels.h \
	src/emit/naming.c src/emit/naming.h \
	src/emit/normalize.c src/emit/normalize.h \
	src/emit/print.h \
	src/emit/print_declaration.c \
	src/emit/print_directive.c \
	src/emit/print_instruction.c \
	src/emit/same_meaning.c

TESTS += testsuite/scripts/diff-git.sh testsuite/scripts/diff-llvm.sh \
	testsuite/scripts/machine-code.sh
EXTRA_DIST += testsuite/diff

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/canonical
TESTS += testsuite/unit/canonical
testsuite_unit_canonical_SOURCES = testsuite/unit/canonical.c $(UNIT_SOURCES)
testsuite_unit_canonical_LDADD = $(UNIT_LIBS)
endif
