libcore_la_SOURCES += \
	src/lint/hazard/access.c \
	src/lint/hazard/addresses.c \
	src/lint/hazard/copies.c \
	src/lint/hazard/groups.h \
	src/lint/hazard/indirect_calls.c \
	src/lint/hazard/lanes.c \
	src/lint/hazard/lanes.h \
	src/lint/hazard/noncoherent.c \
	src/lint/hazard/pointers.c \
	src/lint/hazard/pointers.h \
	src/lint/hazard/spaces.c \
	src/lint/hazard/spaces.h \
	src/lint/hazard/steps.h \
	src/lint/hazard/uniformity.c \
	src/lint/hazard/variance.c \
	src/lint/hazard/variance.h \
	src/lint/hazard/wgmma.c
