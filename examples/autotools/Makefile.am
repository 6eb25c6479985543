# A project that generates PTX, and lints and runs it in its own "make check":
#
#     autoreconf -i && ./configure && make check

KERNELS = fill_u32.ptx fill_f64.ptx
pkgdata_DATA = $(KERNELS)
CLEANFILES = $(KERNELS) filled.bin
EXTRA_DIST = generate.sh results.sh

fill_u32.ptx: generate.sh
	$(SHELL) $(srcdir)/generate.sh u32 4 > $@.new && mv $@.new $@
fill_f64.ptx: generate.sh
	$(SHELL) $(srcdir)/generate.sh f64 8 > $@.new && mv $@.new $@

# Each .ptx file is a test of its own, and its diagnostics go to test-suite.log.
TEST_EXTENSIONS = .ptx .sh
PTX_LOG_COMPILER = $(PTXKIT)
AM_PTX_LOG_FLAGS = check -Wall -Werror --arch sm_80
SH_LOG_COMPILER = $(SHELL)
AM_TESTS_ENVIRONMENT = export PTXKIT='$(PTXKIT)';
if HAVE_PTXKIT
TESTS = $(KERNELS) results.sh
endif
