libcore_la_SOURCES += \
	src/check/check.c \
	src/check/check.h \
	src/check/checker.h \
	src/check/gate.c \
	src/check/gate.h \
	src/check/needs.c \
	src/check/needs.h \
	src/check/module/body.c \
	src/check/module/debug.c \
	src/check/module/declaration.c \
	src/check/module/function.c \
	src/check/module/header.c \
	src/check/module/initializer.c \
	src/check/module/module.h \
	src/check/module/opaque.c \
	src/check/module/pragma.c \
	src/check/module/prototype.c \
	src/check/module/resources.c \
	src/check/module/targets.c \
	src/check/module/tuning.c \
	src/check/module/variable.c \
	src/check/names/bind.c \
	src/check/names/names.h \
	src/check/names/scope.c \
	src/check/names/scope.h \
	src/check/names/symbols.c \
	src/check/names/undeclared.c
