# Never on the system's library path: only `ptxkit run -- PROGRAM` leads a program to it.
driverdir = $(pkglibexecdir)/driver
if BUILD_SHARED
driver_LTLIBRARIES = src/driver/libcuda.la
endif
src_driver_libcuda_la_LIBADD = libcore.la
src_driver_libcuda_la_LDFLAGS = -shared -version-info 1:0:0 -export-symbols-regex '^cu[A-Z]'
src_driver_libcuda_la_SOURCES = \
	src/driver/abi.h \
	src/driver/capture.c \
	src/driver/channel.h \
	src/driver/context.c \
	src/driver/copy.c \
	src/driver/driver.c \
	src/driver/driver.h \
	src/driver/entries.c \
	src/driver/entries.def \
	src/driver/entries.h \
	src/driver/event.c \
	src/driver/executable.c \
	src/driver/fill.c \
	src/driver/function.c \
	src/driver/function.h \
	src/driver/gpu.c \
	src/driver/gpu.h \
	src/driver/graph.c \
	src/driver/graph.h \
	src/driver/image.c \
	src/driver/image.h \
	src/driver/launch.c \
	src/driver/link.c \
	src/driver/lookup.c \
	src/driver/memory.c \
	src/driver/memory.h \
	src/driver/module.c \
	src/driver/node.c \
	src/driver/occupancy.c \
	src/driver/pointer.c \
	src/driver/report.c \
	src/driver/resource.c \
	src/driver/results.def \
	src/driver/stream.c \
	src/driver/stream.h \
	src/driver/tensor_map.c \
	src/driver/work.c \
	src/driver/work.h

TESTS += testsuite/scripts/driver.sh
EXTRA_DIST += \
	testsuite/driver/api.h testsuite/driver/client.c testsuite/driver/kernels.ptx
