AM_CPPFLAGS += $(JANSSON_CFLAGS)

EXTRA_PROGRAMS += ptxkit
ptxkit_LDADD = libcore.la $(JANSSON_LIBS)
ptxkit_SOURCES = \
	src/cli/batch.c src/cli/batch.h \
	src/cli/commands.h src/cli/commands/all.def \
	src/cli/console.c src/cli/console.h \
	src/cli/formats/format.h \
	src/cli/formats/github.c src/cli/formats/json.c src/cli/formats/sarif.c \
	src/cli/inputs.c src/cli/inputs.h \
	src/cli/main.c \
	src/cli/options.c src/cli/options.h \
	src/cli/replace.c src/cli/replace.h \
	src/cli/rewrite.c src/cli/rewrite.h \
	src/cli/task.c src/cli/task.h \
	src/cli/unified.c src/cli/unified.h

# One line a command.
ptxkit_SOURCES += src/cli/commands/check.c
