libcore_la_SOURCES += \
	src/check/instruction/checks_math.c \
	src/check/instruction/checks_matrix.c \
	src/check/instruction/checks_memory.c \
	src/check/instruction/checks_texture.c \
	src/check/instruction/checks_video.c \
	src/check/instruction/instruction.h \
	src/check/instruction/named_checks.h
