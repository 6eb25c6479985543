libcore_la_SOURCES += \
	src/emit/format/format.c src/emit/format/format.h \
	src/emit/format/printer.c src/emit/format/printer.h \
	src/emit/format/same_tokens.c
