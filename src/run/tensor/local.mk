libcore_la_SOURCES += \
	src/run/tensor/tensor_map.c \
	src/run/tensor/tensor_map.h
