libcore_la_SOURCES += \
	src/sem/compute.h \
	src/sem/decode.c \
	src/sem/decode.h \
	src/sem/floats.h \
	src/sem/formats.c \
	src/sem/formats.h \
	src/sem/lanes.h \
	src/sem/vectorize.h
