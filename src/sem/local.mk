libcore_la_SOURCES += \
	src/sem/compute.h \
	src/sem/decode.h \
	src/sem/lanes.h \
	src/sem/vectorize.h
