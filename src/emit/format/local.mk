libcore_la_SOURCES += \
	src/emit/format/format.c src/emit/format/format.h \
	src/emit/format/printer.c src/emit/format/printer.h \
	src/emit/format/same_tokens.c

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/format
TESTS += testsuite/unit/format
testsuite_unit_format_SOURCES = testsuite/unit/format.c testsuite/unit/sample.h $(UNIT_SOURCES)
testsuite_unit_format_LDADD = $(UNIT_LIBS)
endif
