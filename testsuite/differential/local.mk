EXTRA_PROGRAMS += testsuite/differential/generate
testsuite_differential_generate_SOURCES = testsuite/differential/generate.c
testsuite_differential_generate_LDADD = libcore.la
CLEANFILES += testsuite/differential/generate$(EXEEXT)
EXTRA_DIST += \
	testsuite/differential/compare.py \
	testsuite/differential/edits.py \
	testsuite/differential/judges.py \
	testsuite/differential/known-differences.txt

.PHONY: differential
differential: all
	$(MAKE) $(AM_MAKEFLAGS) testsuite/differential/generate$(EXEEXT)
	python3 $(srcdir)/testsuite/differential/compare.py $(DIFFERENTIAL_FLAGS)
