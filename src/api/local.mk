libcore_la_SOURCES += \
	src/api/check_unit.c src/api/check_unit.h \
	src/api/fix.c src/api/fix.h \
	src/api/printable.c src/api/printable.h \
	src/api/render.c src/api/render.h \
	src/api/settings.c src/api/settings.h

libcore_la_SOURCES += src/base/align.c src/base/align.h
if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/align
TESTS += testsuite/unit/align
testsuite_unit_align_SOURCES = testsuite/unit/align.c $(UNIT_SOURCES)
testsuite_unit_align_LDADD = $(UNIT_LIBS)
endif
