BENCH_TOOLS = testsuite/bench/measure$(EXEEXT) testsuite/bench/scan$(EXEEXT)
EXTRA_PROGRAMS += testsuite/bench/measure testsuite/bench/scan
testsuite_bench_measure_SOURCES = testsuite/bench/measure.c
testsuite_bench_scan_SOURCES = testsuite/bench/scan.c
testsuite_bench_scan_LDADD = libcore.la
CLEANFILES += $(BENCH_TOOLS)
EXTRA_DIST += \
	testsuite/bench/bench.py \
	testsuite/bench/cost.py \
	testsuite/bench/extremes.py \
	testsuite/bench/shapes.py

.PHONY: bench extremes
bench: all $(BENCH_TOOLS)
	python3 -B $(srcdir)/testsuite/bench/bench.py $(PTX_DIRECTORY)

extremes: all $(BENCH_TOOLS)
	python3 -B $(srcdir)/testsuite/bench/extremes.py $(SHAPES)
