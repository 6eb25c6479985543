# Sanitized builds stand beside the ordinary one, under sanitized/, and `make check` needs none.
SANITIZER_CC = clang
SANITIZER_COMPILE = $(SANITIZER_CC) $(DEFS) $(AM_CPPFLAGS) $(JANSSON_CFLAGS) -std=c11 -pthread \
	-O1 -gline-tables-only -fno-omit-frame-pointer -fno-sanitize-recover=all

FUZZ_TARGETS = check format llvm inline python rust llvm_asm run
FUZZ_SECONDS = 1200
FUZZ_OBJECTS = $(libcore_la_OBJECTS:%.lo=sanitized/fuzz/%.o) \
	sanitized/fuzz/src/cli/order/order.o sanitized/fuzz/src/cli/order/pieces.o \
	sanitized/fuzz/testsuite/fuzz/fuzz.o sanitized/fuzz/testsuite/fuzz/mutate.o \
	sanitized/fuzz/testsuite/dump.o

sanitized/fuzz/%.o: %.c | $(BUILT_SOURCES)
	$(AM_V_CC)$(MKDIR_P) $(@D) && \
		$(SANITIZER_COMPILE) -fsanitize=fuzzer-no-link,address,undefined \
		-fno-sanitize-coverage=trace-cmp -MMD -MP -c -o $@ $<

$(FUZZ_TARGETS:%=sanitized/fuzz-%): sanitized/fuzz-%: sanitized/fuzz/testsuite/fuzz/%.o $(FUZZ_OBJECTS)
	$(AM_V_CCLD)$(SANITIZER_CC) -fsanitize=fuzzer,address,undefined -o $@ $^ -lm

-include $(FUZZ_OBJECTS:.o=.d) $(FUZZ_TARGETS:%=sanitized/fuzz/testsuite/fuzz/%.d)

.PHONY: fuzz
fuzz: $(FUZZ_TARGETS:%=sanitized/fuzz-%)
	$(SHELL) $(srcdir)/testsuite/fuzz/run.sh $(srcdir) sanitized $(FUZZ_SECONDS) $(FUZZ_TARGETS)

clean-local:
	rm -rf sanitized

EXTRA_DIST += \
	testsuite/fuzz/check.c \
	testsuite/fuzz/format.c \
	testsuite/fuzz/fuzz.c testsuite/fuzz/fuzz.h \
	testsuite/fuzz/inline.c \
	testsuite/fuzz/llvm.c \
	testsuite/fuzz/llvm_asm.c \
	testsuite/fuzz/mutate.c \
	testsuite/fuzz/python.c \
	testsuite/fuzz/rust.c \
	testsuite/fuzz/run.c \
	testsuite/fuzz/run.sh \
	testsuite/fuzz/seeds.awk

THREAD_OBJECTS = $(libcore_la_OBJECTS:%.lo=sanitized/thread/%.o)
THREAD_COMMAND_OBJECTS = $(ptxkit_OBJECTS:%=sanitized/thread/%)

sanitized/thread/%.o: %.c | $(BUILT_SOURCES)
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(SANITIZER_COMPILE) -fsanitize=thread -MMD -MP -c -o $@ $<

$(THREAD_COMMAND_OBJECTS): | src/cli/run/directories.h

sanitized/thread/ptxkit: $(THREAD_COMMAND_OBJECTS) $(THREAD_OBJECTS)
	$(AM_V_CCLD)$(SANITIZER_CC) -fsanitize=thread -o $@ $^ $(JANSSON_LIBS) $(LIBS) -lm

sanitized/thread/host: sanitized/thread/testsuite/failure/host.o $(THREAD_OBJECTS)
	$(AM_V_CCLD)$(SANITIZER_CC) -fsanitize=thread -o $@ $^ -lm

sanitized/thread/relay: sanitized/thread/testsuite/unit/relay.o \
		sanitized/thread/testsuite/unit/harness.o $(THREAD_OBJECTS)
	$(AM_V_CCLD)$(SANITIZER_CC) -fsanitize=thread -o $@ $^ $(CUNIT_LIBS) -lm

-include $(THREAD_OBJECTS:.o=.d) $(THREAD_COMMAND_OBJECTS:.o=.d)

.PHONY: races
races: sanitized/thread/ptxkit sanitized/thread/host sanitized/thread/relay
	top_srcdir='$(abs_top_srcdir)' top_builddir='$(abs_top_builddir)/sanitized/thread' \
		$(SHELL) $(srcdir)/testsuite/scripts/races.sh
