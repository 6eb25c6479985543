AM_CPPFLAGS += $(JANSSON_CFLAGS)

bin_PROGRAMS += ptxkit
ptxkit_LDADD = libcore.la $(JANSSON_LIBS) $(ARGP_LIBS)
ptxkit_SOURCES = \
	src/cli/baseline.c src/cli/baseline.h \
	src/cli/batch.c src/cli/batch.h \
	src/cli/commands.h src/cli/commands/all.def \
	src/cli/console.c src/cli/console.h \
	src/cli/fixing.c src/cli/fixing.h \
	src/cli/formats/format.c src/cli/formats/format.h \
	src/cli/formats/github.c src/cli/formats/json.c src/cli/formats/sarif.c \
	src/cli/inputs.c src/cli/inputs.h \
	src/cli/main.c \
	src/cli/options.c src/cli/options.h \
	src/cli/order/order.c src/cli/order/order.h \
	src/cli/order/pieces.c src/cli/order/pieces.h \
	src/cli/paths.c src/cli/paths.h \
	src/cli/ptxas/arguments.c src/cli/ptxas/arguments.h \
	src/cli/ptxas/program.c src/cli/ptxas/program.h src/cli/ptxas/warnings.c \
	src/cli/ptxas/real.c src/cli/ptxas/real.h \
	src/cli/progress.c src/cli/progress.h \
	src/cli/requirements.c src/cli/requirements.h \
	src/cli/replace.c src/cli/replace.h \
	src/cli/rewrite.c src/cli/rewrite.h \
	src/cli/run/argument.c src/cli/run/argument.h \
	src/cli/run/fill.c src/cli/run/npy.c src/cli/run/preview.c \
	src/cli/run/launch.c src/cli/run/request.h \
	src/cli/run/monitor.c src/cli/run/monitor.h \
	src/cli/run/program.c src/cli/run/relay.c src/cli/run/relay.h \
	src/cli/task.c src/cli/task.h \
	src/cli/unified.c src/cli/unified.h

src/cli/run/directories.h: Makefile
	$(AM_V_GEN)$(MKDIR_P) src/cli/run && echo '#define DRIVER_DIRECTORY "$(driverdir)"' > $@
$(ptxkit_OBJECTS): | src/cli/run/directories.h
CLEANFILES += src/cli/run/directories.h

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = src/cli/completion/ptxkit
EXTRA_DIST += .pre-commit-hooks.yaml

# gcc/ is for GCC's -B. bin/ is for the path, where an "as" would hide the host's.
# The links are relative, so that an installation can be moved.
STAND_INS = gcc/as bin/nvptx-none-as bin/ptxas
install-exec-hook:
	$(MKDIR_P) '$(DESTDIR)$(pkglibexecdir)/gcc' '$(DESTDIR)$(pkglibexecdir)/bin'
	program='$(bindir)'/`echo ptxkit | sed '$(transform)'` shared='$(pkglibexecdir)' up=../; \
	while test "$${program#"$$shared"/}" = "$$program"; do shared=$${shared%/*} up=../$$up; done; \
	for name in $(STAND_INS); do \
		ln -s -f "$$up$${program#"$$shared"/}" '$(DESTDIR)$(pkglibexecdir)'/$$name || exit; \
	done
uninstall-hook:
	for name in $(STAND_INS); do rm -f '$(DESTDIR)$(pkglibexecdir)'/$$name; done

# One line a command.
ptxkit_SOURCES += src/cli/commands/check.c
ptxkit_SOURCES += src/cli/commands/run.c
ptxkit_SOURCES += src/cli/commands/fmt.c
ptxkit_SOURCES += src/cli/commands/normalize.c
ptxkit_SOURCES += src/cli/commands/diff.c
ptxkit_SOURCES += src/cli/commands/cfg.c
ptxkit_SOURCES += src/cli/commands/explain.c
ptxkit_SOURCES += src/cli/commands/gen.c
ptxkit_SOURCES += src/cli/commands/lsp.c
ptxkit_SOURCES += src/cli/commands/as.c
ptxkit_SOURCES += src/cli/commands/ptxas.c \
	src/cli/commands/requires.c
