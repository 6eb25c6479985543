libcore_la_SOURCES += \
	src/lint/b8_strict.c \
	src/lint/carry.c \
	src/lint/constant_guards.c \
	src/lint/constant_predicates.c \
	src/lint/driver.c src/lint/driver.h \
	src/lint/lint.c src/lint/lint.h \
	src/lint/linter.h \
	src/lint/literals.c \
	src/lint/merge.c src/lint/merge.h \
	src/lint/observed.c src/lint/observed.h \
	src/lint/relay.c src/lint/relay.h \
	src/lint/unreachable_code.c \
	src/lint/unset_path.c src/lint/unset_path.h \
	src/lint/unset_reads.c \
	src/lint/unused.c
EXTRA_DIST += src/lint/lints.def src/lint/hazard/lints.def

include src/lint/hazard/local.mk

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/ignore
TESTS += testsuite/unit/ignore
testsuite_unit_ignore_SOURCES = testsuite/unit/ignore.c $(UNIT_SOURCES)
testsuite_unit_ignore_LDADD = $(UNIT_LIBS)
check_PROGRAMS += testsuite/unit/lint
TESTS += testsuite/unit/lint
testsuite_unit_lint_SOURCES = testsuite/unit/lint.c $(UNIT_SOURCES)
testsuite_unit_lint_LDADD = $(UNIT_LIBS)
check_PROGRAMS += testsuite/unit/relay
TESTS += testsuite/unit/relay
testsuite_unit_relay_SOURCES = testsuite/unit/relay.c $(UNIT_SOURCES)
testsuite_unit_relay_LDADD = $(UNIT_LIBS)
endif
