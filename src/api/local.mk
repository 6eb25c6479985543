libcore_la_SOURCES += \
	src/api/check_unit.c src/api/check_unit.h \
	src/api/doubt.c src/api/doubt.h \
	src/api/fingerprint.c src/api/fingerprint.h \
	src/api/fix.c src/api/fix.h \
	src/api/launch.c \
	src/api/launch_settings.c src/api/launch_settings.h \
	src/api/module.c src/api/module.h \
	src/api/printable.c src/api/printable.h \
	src/api/ptxkit.c \
	src/api/render.c src/api/render.h \
	src/api/result.c src/api/result.h \
	src/api/settings.c src/api/settings.h

include_HEADERS = src/api/ptxkit.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = src/api/ptxkit.pc

if BUILD_SHARED
lib_LTLIBRARIES = libptxkit.la
libptxkit_la_SOURCES =
libptxkit_la_LIBADD = libcore.la
libptxkit_la_LDFLAGS = -shared -version-info 2:0:1 -export-symbols-regex '^ptxkit_'
endif

# An archive has no export list, so its objects are linked into one and the other names made local.
if BUILD_STATIC
lib_LIBRARIES = libptxkit.a
libptxkit_a_SOURCES =
libptxkit_a_LIBADD = src/api/libptxkit.o
endif
if APPLE_LINKER
# It makes the hidden names local by itself.
src/api/libptxkit.o: libcore.la
	$(AM_V_CCLD)$(CC) -r -nostdlib -Wl,-u,_ptxkit_check,-u,_ptxkit_load -o $@ \
		$(LIBTOOL_OBJDIR)/libcore.a
else
src/api/libptxkit.o: libcore.la
	$(AM_V_CCLD)$(CC) -r -nostdlib $(PRELINK_FLAGS) -Wl,-u,ptxkit_check,-u,ptxkit_load -o $@.all \
		$(LIBTOOL_OBJDIR)/libcore.a && \
		$(OBJCOPY) --wildcard --keep-global-symbol='ptxkit_*' $@.all $@ && rm $@.all
endif
CLEANFILES += src/api/libptxkit.o

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/render
TESTS += testsuite/unit/render
testsuite_unit_render_SOURCES = testsuite/unit/render.c $(UNIT_SOURCES)
testsuite_unit_render_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/unit/fix
TESTS += testsuite/unit/fix
testsuite_unit_fix_SOURCES = testsuite/unit/fix.c $(UNIT_SOURCES)
testsuite_unit_fix_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/unit/library_launch
TESTS += testsuite/unit/library_launch
testsuite_unit_library_launch_SOURCES = testsuite/unit/library_launch.c $(UNIT_SOURCES)
testsuite_unit_library_launch_LDADD = $(UNIT_LIBS)

check_PROGRAMS += testsuite/unit/library
TESTS += testsuite/unit/library
testsuite_unit_library_SOURCES = testsuite/unit/library.c $(UNIT_SOURCES)
testsuite_unit_library_LDADD = $(UNIT_LIBS)
endif
