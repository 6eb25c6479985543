EXTRA_DIST += $(srcdir)/testsuite/run/*.py
EXTRA_DIST += testsuite/README.md testsuite/cases testsuite/expect testsuite/run-cases.sh \
	$(srcdir)/testsuite/scripts/*.sh

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = $(SHELL)
AM_TESTS_ENVIRONMENT = \
	export top_srcdir='$(abs_top_srcdir)' top_builddir='$(abs_top_builddir)' \
	MAKE='$(MAKE)' CC='$(CC)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)';

TESTS += testsuite/run-cases.sh

TESTS += \
	testsuite/scripts/baseline.sh \
	testsuite/scripts/completion.sh \
	testsuite/scripts/example-autotools.sh \
	testsuite/scripts/example-tma.sh \
	testsuite/scripts/examples.sh \
	testsuite/scripts/gcc-offload.sh \
	testsuite/scripts/install.sh \
	testsuite/scripts/man-content.sh \
	testsuite/scripts/man-lint.sh \
	testsuite/scripts/pre-commit.sh \
	testsuite/scripts/run-command.sh \
	testsuite/scripts/run-kernels.sh \
	testsuite/scripts/sarif-schema.sh \
	testsuite/scripts/terminal.sh \
	testsuite/scripts/write-failures.sh

if HAVE_CUNIT
FLAG_SOURCES = testsuite/flags.c testsuite/flags.h

check_PROGRAMS += testsuite/run-expect
TESTS += testsuite/run-expect
testsuite_run_expect_SOURCES = testsuite/run-expect.c $(FLAG_SOURCES) $(UNIT_SOURCES)
testsuite_run_expect_CFLAGS = $(AM_CFLAGS) -DEXPECT_DIRECTORY='"$(abs_top_srcdir)/testsuite/expect"'
testsuite_run_expect_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/unit/rule_examples
TESTS += testsuite/unit/rule_examples
testsuite_unit_rule_examples_SOURCES = testsuite/unit/rule_examples.c $(FLAG_SOURCES) $(UNIT_SOURCES)
testsuite_unit_rule_examples_LDADD = $(UNIT_LIBS)
endif
