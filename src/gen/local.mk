EXTRA_DIST += grammar/llvm_scanner.l grammar/llvm_parser.y
GRAMMAR_OUTPUTS += grammar/llvm_scanner.c grammar/llvm_parser.c grammar/llvm_parser.h
libcore_la_SOURCES += \
	grammar/llvm_scanner.c grammar/llvm_parser.c grammar/llvm_parser.h \
	src/gen/access.c src/gen/access.h \
	src/gen/annotation.c \
	src/gen/arithmetic.h \
	src/gen/atomic.c \
	src/gen/builder.c src/gen/builder.h \
	src/gen/cast.c \
	src/gen/context.c src/gen/context.h \
	src/gen/control.c \
	src/gen/conversion.c \
	src/gen/convert.c \
	src/gen/function.c \
	src/gen/gen.h \
	src/gen/graph.c \
	src/gen/idiom.c \
	src/gen/instruction.c \
	src/gen/integer.c \
	src/gen/intrinsic.c src/gen/intrinsic.h \
	src/gen/intrinsic_table.c \
	src/gen/ir.h \
	src/gen/ir_type.c src/gen/ir_type.h \
	src/gen/keywords.c \
	src/gen/literal.c \
	src/gen/lower.h \
	src/gen/memory.c \
	src/gen/module.c \
	src/gen/operation.h \
	src/gen/parameter.c src/gen/parameter.h \
	src/gen/reader.c src/gen/reader.h \
	src/gen/real.c \
	src/gen/value.c \
	src/gen/variable.c \
	src/gen/wide.c

EXTRA_DIST += testsuite/gen/all-conversions.sh testsuite/gen/inputs
TESTS += testsuite/scripts/gen-clean.sh testsuite/scripts/gen-ptxas.sh

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/gen
TESTS += testsuite/unit/gen
testsuite_unit_gen_SOURCES = testsuite/unit/gen.c $(UNIT_SOURCES)
testsuite_unit_gen_LDADD = $(UNIT_LIBS)

# Each value test is linked twice: with the evaluator, and with the CUDA driver.
GEN_EVALUATOR = testsuite/gen/machine.h testsuite/gen/evaluator.c \
	testsuite/gen/semantics.c testsuite/gen/semantics.h $(UNIT_SOURCES)
GEN_GPU = testsuite/gen/machine.h testsuite/gen/gpu.c $(UNIT_SOURCES)
GEN_HOST = testsuite/gen/host.c testsuite/gen/host.h
GEN_TESTS = testsuite/gen/conversions testsuite/gen/operations testsuite/gen/programs \
	testsuite/gen/conversions-gpu testsuite/gen/operations-gpu testsuite/gen/programs-gpu
check_PROGRAMS += $(GEN_TESTS)
TESTS += $(GEN_TESTS)
testsuite_gen_conversions_SOURCES = testsuite/gen/conversions.c $(GEN_EVALUATOR)
testsuite_gen_conversions_LDADD = $(UNIT_LIBS) -ldl
testsuite_gen_conversions_gpu_SOURCES = testsuite/gen/conversions.c $(GEN_GPU)
testsuite_gen_conversions_gpu_LDADD = $(UNIT_LIBS) -ldl
testsuite_gen_operations_SOURCES = testsuite/gen/operations.c $(GEN_HOST) $(GEN_EVALUATOR)
testsuite_gen_operations_LDADD = $(UNIT_LIBS) -ldl
testsuite_gen_operations_gpu_SOURCES = testsuite/gen/operations.c $(GEN_HOST) $(GEN_GPU)
testsuite_gen_operations_gpu_LDADD = $(UNIT_LIBS) -ldl
testsuite_gen_programs_SOURCES = testsuite/gen/programs.c $(GEN_HOST) $(GEN_EVALUATOR)
testsuite_gen_programs_LDADD = $(UNIT_LIBS) -ldl
testsuite_gen_programs_gpu_SOURCES = testsuite/gen/programs.c $(GEN_HOST) $(GEN_GPU)
testsuite_gen_programs_gpu_LDADD = $(UNIT_LIBS) -ldl
endif
