GRAMMAR_OUTPUTS += grammar/asm_scanner.c

EXTRA_DIST += grammar/asm_scanner.l
libcore_la_SOURCES += \
	grammar/asm_scanner.c \
	src/inline/addresses.c \
	src/inline/constraints.c src/inline/constraints.h \
	src/inline/declarations.c \
	src/inline/driver.h \
	src/inline/effects.c \
	src/inline/expand.c \
	src/inline/expand_cxx.c \
	src/inline/expand_llvm.c \
	src/inline/expand_rust.c \
	src/inline/expander.h \
	src/inline/fragment.c src/inline/fragment.h \
	src/inline/inline.c src/inline/inline.h \
	src/inline/lexeme.c src/inline/lexeme.h \
	src/inline/literal.c src/inline/literal.h \
	src/inline/mapped_text.c src/inline/mapped_text.h \
	src/inline/modules.c \
	src/inline/operand_types.c \
	src/inline/recognize.c src/inline/recognize.h \
	src/inline/report.c \
	src/inline/shared_names.c src/inline/shared_names.h \
	src/inline/statement.c src/inline/statement.h \
	src/inline/statements.c \
	src/inline/translate.c \
	src/inline/trial.c src/inline/trial.h \
	src/inline/wording.c src/inline/wording.h \
	src/inline/cxx/arms.c src/inline/cxx/arms.h \
	src/inline/cxx/conditions.c src/inline/cxx/conditions.h \
	src/inline/cxx/cxx.h \
	src/inline/cxx/evidence.c src/inline/cxx/evidence.h \
	src/inline/cxx/find.c \
	src/inline/cxx/macros.c src/inline/cxx/macros.h \
	src/inline/cxx/read.c src/inline/cxx/read.h \
	src/inline/cxx/types.c src/inline/cxx/types.h \
	src/inline/cxx/variables.c src/inline/cxx/variables.h \
	src/inline/cxx/variants.c \
	src/inline/hosts/hosts.c src/inline/hosts/hosts.h \
	src/inline/hosts/llvm.c \
	src/inline/hosts/python.c \
	src/inline/hosts/python_names.c src/inline/hosts/python_names.h \
	src/inline/hosts/python_scanner.c \
	src/inline/hosts/python_values.c src/inline/hosts/python_values.h \
	src/inline/hosts/rust.c \
	src/inline/hosts/rust_scanner.c \
	src/inline/hosts/strings.c

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/inline
TESTS += testsuite/unit/inline
testsuite_unit_inline_SOURCES = testsuite/unit/inline.c $(UNIT_SOURCES)
testsuite_unit_inline_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/unit/hosts
TESTS += testsuite/unit/hosts
testsuite_unit_hosts_SOURCES = testsuite/unit/hosts.c $(UNIT_SOURCES)
testsuite_unit_hosts_LDADD = $(UNIT_LIBS)
endif
