libcore_la_SOURCES += \
	src/base/align.c src/base/align.h \
	src/base/arena.c src/base/arena.h \
	src/base/buffer.c src/base/buffer.h \
	src/base/diagnostic.c src/base/diagnostic.h \
	src/base/float_environment.h \
	src/base/ignore.c src/base/ignore.h \
	src/base/job.c src/base/job.h \
	src/base/language.c src/base/language.h \
	src/base/limits.h \
	src/base/map.c src/base/map.h \
	src/base/names.c src/base/names.h \
	src/base/origin.c src/base/origin.h \
	src/base/poison.h \
	src/base/rules.c src/base/rules.h \
	src/base/source.c src/base/source.h \
	src/base/suggest.c src/base/suggest.h \
	src/base/text.h \
	src/base/unit.c src/base/unit.h \
	src/base/vector.c src/base/vector.h \
	src/base/wrap.c src/base/wrap.h
EXTRA_DIST += src/base/rules

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/align
TESTS += testsuite/unit/align
testsuite_unit_align_SOURCES = testsuite/unit/align.c $(UNIT_SOURCES)
testsuite_unit_align_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/unit/base
TESTS += testsuite/unit/base
testsuite_unit_base_SOURCES = testsuite/unit/base.c $(UNIT_SOURCES)
testsuite_unit_base_LDADD = $(UNIT_LIBS)
endif
