EXTRA_DIST += grammar/llvm_scanner.l grammar/llvm_parser.y
GRAMMAR_OUTPUTS += grammar/llvm_scanner.c grammar/llvm_parser.c grammar/llvm_parser.h
libcore_la_SOURCES += \
	grammar/llvm_scanner.c grammar/llvm_parser.c grammar/llvm_parser.h \
	src/gen/build/access.c src/gen/build/access.h \
	src/gen/build/arithmetic.h \
	src/gen/build/builder.c src/gen/build/builder.h \
	src/gen/build/convert.c \
	src/gen/build/idiom.c \
	src/gen/build/integer.c \
	src/gen/build/parameter.c src/gen/build/parameter.h \
	src/gen/build/real.c \
	src/gen/build/wide.c \
	src/gen/context.c src/gen/context.h \
	src/gen/conversion.c \
	src/gen/gen.h \
	src/gen/llvm/ir.h \
	src/gen/llvm/ir_type.c src/gen/llvm/ir_type.h \
	src/gen/llvm/keywords.c \
	src/gen/llvm/literal.c \
	src/gen/llvm/reader.c src/gen/llvm/reader.h \
	src/gen/lower/annotation.c \
	src/gen/lower/atomic.c \
	src/gen/lower/cast.c \
	src/gen/lower/control.c \
	src/gen/lower/function.c \
	src/gen/lower/graph.c \
	src/gen/lower/instruction.c \
	src/gen/lower/intrinsic.c src/gen/lower/intrinsic.h \
	src/gen/lower/intrinsic_table.c \
	src/gen/lower/lower.h \
	src/gen/lower/memory.c \
	src/gen/lower/module.c \
	src/gen/lower/reflect.c \
	src/gen/lower/value.c \
	src/gen/lower/variable.c \
	src/gen/operation.h

EXTRA_DIST += testsuite/gen/all-conversions.sh testsuite/gen/inputs
TESTS += testsuite/scripts/gen-attributes.sh testsuite/scripts/gen-clean.sh \
	testsuite/scripts/gen-ptxas.sh

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/gen
TESTS += testsuite/unit/gen
testsuite_unit_gen_SOURCES = testsuite/unit/gen.c $(UNIT_SOURCES)
testsuite_unit_gen_LDADD = $(UNIT_LIBS)

# Each value test is linked twice: with the executor, and with the CUDA driver.
GEN_MACHINE = testsuite/gen/machine.h testsuite/gen/text.c $(UNIT_SOURCES)
GEN_EXECUTOR = testsuite/gen/executor.c $(GEN_MACHINE)
GEN_GPU = testsuite/gen/gpu.c testsuite/cuda.c testsuite/cuda.h $(GEN_MACHINE)
GEN_HOST = testsuite/gen/host.c testsuite/gen/host.h
GEN_TESTS = testsuite/gen/conversions testsuite/gen/operations testsuite/gen/programs \
	testsuite/gen/conversions-gpu testsuite/gen/operations-gpu testsuite/gen/programs-gpu \
	testsuite/gen/intrinsics testsuite/gen/intrinsics-gpu
check_PROGRAMS += $(GEN_TESTS)
TESTS += $(GEN_TESTS)
testsuite_gen_conversions_SOURCES = testsuite/gen/conversions.c $(GEN_EXECUTOR)
testsuite_gen_conversions_LDADD = $(UNIT_LIBS) -ldl
testsuite_gen_conversions_gpu_SOURCES = testsuite/gen/conversions.c $(GEN_GPU)
testsuite_gen_conversions_gpu_LDADD = $(UNIT_LIBS) -ldl
testsuite_gen_operations_SOURCES = testsuite/gen/operations.c $(GEN_HOST) $(GEN_EXECUTOR)
testsuite_gen_operations_LDADD = $(UNIT_LIBS) -ldl
testsuite_gen_operations_gpu_SOURCES = testsuite/gen/operations.c $(GEN_HOST) $(GEN_GPU)
testsuite_gen_operations_gpu_LDADD = $(UNIT_LIBS) -ldl
testsuite_gen_programs_SOURCES = testsuite/gen/programs.c $(GEN_HOST) $(GEN_EXECUTOR)
testsuite_gen_programs_LDADD = $(UNIT_LIBS) -ldl
testsuite_gen_programs_gpu_SOURCES = testsuite/gen/programs.c $(GEN_HOST) $(GEN_GPU)
testsuite_gen_programs_gpu_LDADD = $(UNIT_LIBS) -ldl
testsuite_gen_intrinsics_SOURCES = testsuite/gen/intrinsics.c $(GEN_HOST) $(GEN_EXECUTOR)
testsuite_gen_intrinsics_LDADD = $(UNIT_LIBS) -ldl
testsuite_gen_intrinsics_gpu_SOURCES = testsuite/gen/intrinsics.c $(GEN_HOST) $(GEN_GPU)
testsuite_gen_intrinsics_gpu_LDADD = $(UNIT_LIBS) -ldl
endif
