libcore_la_SOURCES += \
	src/check/addresses.c \
	src/check/bind.c \
	src/check/body.c \
	src/check/call.c \
	src/check/check.c \
	src/check/check.h \
	src/check/checker.h \
	src/check/debug.c \
	src/check/declaration.c \
	src/check/function.c \
	src/check/gate.c \
	src/check/gate.h \
	src/check/header.c \
	src/check/initializer.c \
	src/check/opaque.c \
	src/check/pragma.c \
	src/check/prototype.c \
	src/check/resources.c \
	src/check/scope.c \
	src/check/scope.h \
	src/check/special_registers.c \
	src/check/special_registers.h \
	src/check/symbols.c \
	src/check/targets.c \
	src/check/tuning.c \
	src/check/undeclared.c \
	src/check/variable.c
