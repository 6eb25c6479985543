ptxkit_SOURCES += \
	src/lsp/analysis.c src/lsp/analysis.h \
	src/lsp/completion.c \
	src/lsp/diagnostics.c \
	src/lsp/documents.c \
	src/lsp/formatting.c \
	src/lsp/hover.c \
	src/lsp/initialize.c \
	src/lsp/lsp.h \
	src/lsp/mentions.c src/lsp/mentions.h \
	src/lsp/navigation.c \
	src/lsp/server.c src/lsp/server.h \
	src/lsp/text.c src/lsp/text.h \
	src/lsp/transport.c src/lsp/transport.h

TESTS += testsuite/scripts/lsp-neovim.sh testsuite/scripts/lsp-protocol.sh
EXTRA_DIST += testsuite/lsp
