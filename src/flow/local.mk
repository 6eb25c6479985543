libcore_la_SOURCES += \
	src/flow/blocks.c \
	src/flow/build.h \
	src/flow/clues.c \
	src/flow/comparison.c src/flow/comparison.h \
	src/flow/condition.c src/flow/condition.h \
	src/flow/dot.c src/flow/dot.h \
	src/flow/flow.c src/flow/flow.h \
	src/flow/formula.c src/flow/formula.h \
	src/flow/graph.c src/flow/graph.h \
	src/flow/loops.c src/flow/loops.h \
	src/flow/scan.c \
	src/flow/solve.c src/flow/solve.h \
	src/flow/ssa.c \
	src/flow/unset.c src/flow/unset.h

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/graph
TESTS += testsuite/unit/graph
testsuite_unit_graph_SOURCES = testsuite/unit/graph.c $(UNIT_SOURCES)
testsuite_unit_graph_LDADD = $(UNIT_LIBS)
check_PROGRAMS += testsuite/unit/flow
TESTS += testsuite/unit/flow
testsuite_unit_flow_SOURCES = testsuite/unit/flow.c $(UNIT_SOURCES)
testsuite_unit_flow_LDADD = $(UNIT_LIBS)
endif
