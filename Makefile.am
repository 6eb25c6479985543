# Each directory lists its own files in a local.mk, included below.

ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(builddir)/src -I$(srcdir) -I$(builddir)
# PTX rounds each operation by itself, and the executor never reads errno after one.
AM_CFLAGS = -std=c11 -ffp-contract=off -fno-math-errno -pthread -fvisibility=hidden $(WARNING_CFLAGS)

# Every layer up to api. The command, the installed library and the unit tests all link it.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =
nodist_libcore_la_SOURCES =
libcore_la_LIBADD = -lm

bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS = testsuite/scripts/layers.sh
BUILT_SOURCES =
CLEANFILES =
DISTCLEANFILES =
MAINTAINERCLEANFILES =
EXTRA_DIST = NEWS README.md bootstrap quickstart docs

UNIT_SOURCES = testsuite/unit/harness.c testsuite/unit/harness.h
UNIT_LIBS = libcore.la $(CUNIT_LIBS)

include src/base/local.mk
include src/isa/local.mk
include src/ast/local.mk
include src/parse/local.mk
include src/check/local.mk
include src/check/instruction/local.mk
include src/sem/local.mk
include src/sem/matrix/local.mk
include src/flow/local.mk
include src/value/local.mk
include src/lint/local.mk
include src/run/local.mk
include src/run/tensor/local.mk
include src/emit/format/local.mk
include src/emit/local.mk
include src/gen/local.mk
include src/inline/local.mk
include src/api/local.mk
include src/driver/local.mk
include src/cli/local.mk
include src/lsp/local.mk
include src/python/local.mk
include testsuite/local.mk
include testsuite/sem/local.mk
include testsuite/tensor/local.mk
include testsuite/differential/local.mk
include testsuite/failure/local.mk
include testsuite/fuzz/local.mk
include testsuite/bench/local.mk
include man/local.mk
include examples/local.mk
