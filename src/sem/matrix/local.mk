libcore_la_SOURCES += \
	src/sem/matrix/swizzle.h
