ptxkit_SOURCES += \
	src/lsp/analysis.c src/lsp/analysis.h \
	src/lsp/complete_mnemonic.c src/lsp/complete_operand.c \
	src/lsp/completion.c src/lsp/completion.h \
	src/lsp/cursor.c src/lsp/cursor.h \
	src/lsp/diagnostics.c \
	src/lsp/documents.c \
	src/lsp/excerpt.c src/lsp/excerpt.h \
	src/lsp/formatting.c \
	src/lsp/hover.c \
	src/lsp/initialize.c \
	src/lsp/lsp.h \
	src/lsp/mentions.c src/lsp/mentions.h \
	src/lsp/navigation.c \
	src/lsp/rename.c \
	src/lsp/semantic_tokens.c \
	src/lsp/server.c src/lsp/server.h \
	src/lsp/signature_help.c \
	src/lsp/text.c src/lsp/text.h \
	src/lsp/transport.c src/lsp/transport.h

TESTS += testsuite/scripts/lsp-neovim.sh testsuite/scripts/lsp-protocol.sh
EXTRA_DIST += testsuite/lsp
