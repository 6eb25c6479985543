libcore_la_SOURCES += \
	src/lint/hazard/addresses.c \
	src/lint/hazard/barriers.c \
	src/lint/hazard/callees.c src/lint/hazard/callees.h \
	src/lint/hazard/copies.c \
	src/lint/hazard/endless_loops.c \
	src/lint/hazard/groups.h \
	src/lint/hazard/hazard.c src/lint/hazard/hazard.h \
	src/lint/hazard/indirect_calls.c \
	src/lint/hazard/mbarrier_phases.c \
	src/lint/hazard/mbarriers.c src/lint/hazard/mbarriers.h \
	src/lint/hazard/meetings.c src/lint/hazard/meetings.h \
	src/lint/hazard/member_masks.c \
	src/lint/hazard/noncoherent.c \
	src/lint/hazard/overlap.c \
	src/lint/hazard/peers.c \
	src/lint/hazard/proxies.c \
	src/lint/hazard/races.c \
	src/lint/hazard/sites.c src/lint/hazard/sites.h \
	src/lint/hazard/spaces.c src/lint/hazard/spaces.h \
	src/lint/hazard/tensor_memory.c \
	src/lint/hazard/unset_memory.c \
	src/lint/hazard/wgmma.c

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/witness
TESTS += testsuite/unit/witness
testsuite_unit_witness_SOURCES = testsuite/unit/witness.c testsuite/unit/random_kernel.c \
	testsuite/unit/random_kernel.h $(UNIT_SOURCES)
testsuite_unit_witness_LDADD = $(UNIT_LIBS)
endif
