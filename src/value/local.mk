libcore_la_SOURCES += \
	src/value/arithmetic.c \
	src/value/dependence.c \
	src/value/evaluate.c \
	src/value/known.c \
	src/value/lineage.c \
	src/value/operands.c \
	src/value/partly_known.c \
	src/value/pattern.c src/value/pattern.h \
	src/value/predicate.c \
	src/value/premise.c src/value/premise.h \
	src/value/presence.c \
	src/value/quantity.c src/value/quantity.h \
	src/value/seeds.c \
	src/value/shape.c src/value/shape.h \
	src/value/slice.c src/value/slice.h \
	src/value/special.c \
	src/value/trace.c src/value/trace.h \
	src/value/trips.c \
	src/value/visit.c \
	src/value/walk.c src/value/walk.h

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/value
TESTS += testsuite/unit/value
testsuite_unit_value_SOURCES = testsuite/unit/value.c testsuite/unit/random_kernel.c \
	testsuite/unit/random_kernel.h $(UNIT_SOURCES)
testsuite_unit_value_LDADD = $(UNIT_LIBS)
endif
