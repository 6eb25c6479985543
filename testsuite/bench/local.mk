BENCH_TOOLS = testsuite/bench/measure$(EXEEXT) testsuite/bench/scan$(EXEEXT) \
	testsuite/bench/run/loops$(EXEEXT) testsuite/bench/run/matmul$(EXEEXT)
EXTRA_PROGRAMS += testsuite/bench/measure testsuite/bench/scan testsuite/bench/run/loops
testsuite_bench_run_loops_SOURCES = testsuite/bench/run/loops.c
EXTRA_PROGRAMS += testsuite/bench/run/matmul
testsuite_bench_run_matmul_SOURCES = testsuite/bench/run/matmul.c
testsuite_bench_measure_SOURCES = testsuite/bench/measure.c
testsuite_bench_scan_SOURCES = testsuite/bench/scan.c
testsuite_bench_scan_LDADD = libcore.la
CLEANFILES += $(BENCH_TOOLS)
EXTRA_DIST += \
	testsuite/bench/bench.py \
	testsuite/bench/bench_matmul.py \
	testsuite/bench/bench_run.py \
	testsuite/bench/cost.py \
	testsuite/bench/run/kernels.cl testsuite/bench/run/kernels.ptx \
	testsuite/bench/extremes.py \
	testsuite/bench/shapes.py

.PHONY: bench bench-matmul bench-run extremes
bench-matmul: all $(BENCH_TOOLS)
	python3 -B $(srcdir)/testsuite/bench/bench_matmul.py $(KERNELS)

bench-run: all $(BENCH_TOOLS)
	python3 -B $(srcdir)/testsuite/bench/bench_run.py

bench: bench-run
	python3 -B $(srcdir)/testsuite/bench/bench.py $(PTX_DIRECTORY)

extremes: all $(BENCH_TOOLS)
	python3 -B $(srcdir)/testsuite/bench/extremes.py $(SHAPES)
