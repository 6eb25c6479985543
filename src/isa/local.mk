libcore_la_SOURCES += \
	src/isa/describe.h \
	src/isa/signature.h \
	src/isa/target.c src/isa/target.h \
	src/isa/types.c src/isa/types.h
