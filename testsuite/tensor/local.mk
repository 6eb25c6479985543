if HAVE_CUNIT
TENSOR_TEST_SOURCES = $(UNIT_SOURCES) \
	testsuite/tensor/problem.c testsuite/tensor/problem.h \
	testsuite/tensor/rig.c testsuite/tensor/rig.h

check_PROGRAMS += testsuite/tensor/copies
TESTS += testsuite/tensor/copies
testsuite_tensor_copies_SOURCES = testsuite/tensor/copies.c $(TENSOR_TEST_SOURCES)
testsuite_tensor_copies_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/tensor/faults
TESTS += testsuite/tensor/faults
testsuite_tensor_faults_SOURCES = testsuite/tensor/faults.c $(TENSOR_TEST_SOURCES)
testsuite_tensor_faults_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/tensor/garbage
TESTS += testsuite/tensor/garbage
testsuite_tensor_garbage_SOURCES = testsuite/tensor/garbage.c $(TENSOR_TEST_SOURCES)
testsuite_tensor_garbage_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/tensor/mma
TESTS += testsuite/tensor/mma
testsuite_tensor_mma_SOURCES = testsuite/tensor/mma.c $(TENSOR_TEST_SOURCES)
testsuite_tensor_mma_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/tensor/moves
TESTS += testsuite/tensor/moves
testsuite_tensor_moves_SOURCES = testsuite/tensor/moves.c $(TENSOR_TEST_SOURCES)
testsuite_tensor_moves_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/tensor/tcgen05
TESTS += testsuite/tensor/tcgen05
testsuite_tensor_tcgen05_SOURCES = testsuite/tensor/tcgen05.c $(TENSOR_TEST_SOURCES)
testsuite_tensor_tcgen05_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/tensor/wgmma
TESTS += testsuite/tensor/wgmma
testsuite_tensor_wgmma_SOURCES = testsuite/tensor/wgmma.c $(TENSOR_TEST_SOURCES)
testsuite_tensor_wgmma_LDADD = $(UNIT_LIBS)
endif
