check_PROGRAMS += testsuite/failure/host
testsuite_failure_host_SOURCES = testsuite/failure/host.c
testsuite_failure_host_LDADD = libcore.la
EXTRA_DIST += testsuite/failure/faults.c

TESTS += \
	testsuite/scripts/faults.sh \
	testsuite/scripts/library-calls.sh \
	testsuite/scripts/limits.sh \
	testsuite/scripts/locale.sh \
	testsuite/scripts/saved-files.sh

# Apple's linker has no --wrap.
if HAVE_CUNIT
if !APPLE_LINKER
check_PROGRAMS += testsuite/failure/allocation
TESTS += testsuite/failure/allocation
testsuite_failure_allocation_SOURCES = testsuite/failure/allocation.c $(UNIT_SOURCES)
testsuite_failure_allocation_LDADD = $(UNIT_LIBS)
testsuite_failure_allocation_LDFLAGS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free
endif
endif
