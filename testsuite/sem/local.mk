if HAVE_CUNIT
SEM_REFERENCE = testsuite/sem/reference.c testsuite/sem/reference.h $(UNIT_SOURCES)
SEM_CASES = testsuite/sem/forms.c testsuite/sem/forms.h testsuite/sem/samples.c \
	testsuite/sem/samples.h $(SEM_REFERENCE)
SEM_TESTS = testsuite/sem/formats testsuite/sem/gpu testsuite/sem/modifiers \
	testsuite/sem/together testsuite/sem/values
check_PROGRAMS += $(SEM_TESTS)
TESTS += $(SEM_TESTS)
testsuite_sem_formats_SOURCES = testsuite/sem/formats.c $(SEM_REFERENCE)
testsuite_sem_formats_LDADD = $(UNIT_LIBS)
testsuite_sem_gpu_SOURCES = testsuite/sem/gpu.c testsuite/sem/kernel.c testsuite/sem/kernel.h \
	testsuite/cuda.c testsuite/cuda.h $(SEM_CASES)
testsuite_sem_gpu_LDADD = $(UNIT_LIBS) -ldl
testsuite_sem_modifiers_SOURCES = testsuite/sem/modifiers.c $(SEM_CASES)
testsuite_sem_modifiers_LDADD = $(UNIT_LIBS)
testsuite_sem_together_SOURCES = testsuite/sem/together.c $(SEM_CASES)
testsuite_sem_together_LDADD = $(UNIT_LIBS)

if HAVE_MPFR
testsuite_sem_values_SOURCES = testsuite/sem/values.c testsuite/sem/oracle.h \
	testsuite/sem/oracle_compare.c testsuite/sem/oracle_integer.c testsuite/sem/oracle_real.c \
	testsuite/sem/oracle_video.c $(SEM_CASES)
testsuite_sem_values_LDADD = $(UNIT_LIBS) $(MPFR_LIBS)
else
testsuite_sem_values_SOURCES = testsuite/sem/without_mpfr.c
endif
endif
