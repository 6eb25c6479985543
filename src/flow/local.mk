libcore_la_SOURCES += \
	src/flow/blocks.c \
	src/flow/build.h \
	src/flow/comparison.c src/flow/comparison.h \
	src/flow/condition.c src/flow/condition.h \
	src/flow/dot.c src/flow/dot.h \
	src/flow/flow.c src/flow/flow.h \
	src/flow/formula.c src/flow/formula.h \
	src/flow/graph.c src/flow/graph.h \
	src/flow/scan.c \
	src/flow/solve.c src/flow/solve.h \
	src/flow/ssa.c \
	src/flow/unset.c src/flow/unset.h
