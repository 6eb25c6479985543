libcore_la_SOURCES += \
	src/ast/ast.h \
	src/ast/data.c src/ast/data.h \
	src/ast/declaration.h \
	src/ast/directive.c src/ast/directive.h \
	src/ast/operand.h \
	src/ast/symbol.h
