# To add a scanner or a parser, list grammar/NAME.l or NAME.y in EXTRA_DIST, and what it generates
# in libcore_la_SOURCES and GRAMMAR_OUTPUTS. A release holds those, so it needs no flex or bison.
GRAMMAR_OUTPUTS = grammar/ptx_scanner.c grammar/ptx_parser.c grammar/ptx_parser.h
BUILT_SOURCES += $(GRAMMAR_OUTPUTS)
MAINTAINERCLEANFILES += $(GRAMMAR_OUTPUTS)

# A scanner asks for full tables to be fast, and backing up would undo that. One that puts no NUL
# after a match need not put the byte back, and must not: another thread may be reading the text.
grammar/%.c: grammar/%.l
	$(AM_V_GEN)$(MKDIR_P) grammar && $(FLEX) -o $@ $<
	$(AM_V_at)if grep -q '^%option.* full' $< && grep -q 'must back up' $@; then \
	    rm $@; echo "$<: the scanner backs up; flex -b shows where" >&2; exit 1; fi
	$(AM_V_at)if grep -q '^#undef YY_DO_BEFORE_ACTION' $<; then \
	    sed 's/\*yy_cp = yyg->yy_hold_char;//' $@ >$@.new && mv $@.new $@; fi

grammar/%.c grammar/%.h: grammar/%.y
	$(AM_V_GEN)$(MKDIR_P) grammar && $(BISON) -Werror -d -o grammar/$*.c $<

EXTRA_DIST += grammar/ptx_scanner.l grammar/ptx_parser.y
libcore_la_SOURCES += \
	grammar/ptx_scanner.c grammar/ptx_parser.c grammar/ptx_parser.h \
	src/parse/build.h \
	src/parse/build_constant.c \
	src/parse/build_data.c \
	src/parse/build_declaration.c \
	src/parse/build_directive.c \
	src/parse/build_function.c \
	src/parse/build_instruction.c \
	src/parse/build_members.c \
	src/parse/input.c src/parse/input.h \
	src/parse/parse.c src/parse/parse.h \
	src/parse/parser.h \
	src/parse/plain.c src/parse/plain.h \
	src/parse/plain_directives.c src/parse/plain_directives.h \
	src/parse/plain_words.c src/parse/plain_words.h \
	src/parse/recover.c src/parse/recover.h \
	src/parse/runs.h \
	src/parse/scanner.h \
	src/parse/syntax_error.c \
	src/parse/tokens.c src/parse/tokens.h

if HAVE_CUNIT
check_PROGRAMS += testsuite/unit/parse
TESTS += testsuite/unit/parse
testsuite_unit_parse_SOURCES = testsuite/unit/parse.c testsuite/unit/sample.h \
	testsuite/dump.c testsuite/dump.h $(UNIT_SOURCES)
testsuite_unit_parse_LDADD = $(UNIT_LIBS)
endif
