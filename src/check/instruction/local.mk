libcore_la_SOURCES += \
	src/check/instruction/address_operands.c \
	src/check/instruction/addresses.c \
	src/check/instruction/bases.c \
	src/check/instruction/bases.h \
	src/check/instruction/aspects.c \
	src/check/instruction/call.c \
	src/check/instruction/checks_math.c \
	src/check/instruction/checks_matrix.c \
	src/check/instruction/checks_memory.c \
	src/check/instruction/checks_texture.c \
	src/check/instruction/checks_video.c \
	src/check/instruction/complaints.h \
	src/check/instruction/fitting.h \
	src/check/instruction/in_module.h \
	src/check/instruction/inquiry.c src/check/instruction/inquiry.h \
	src/check/instruction/instruction.c \
	src/check/instruction/instruction.h \
	src/check/instruction/literal_complaints.c \
	src/check/instruction/mnemonic_complaints.c \
	src/check/instruction/mnemonic_slips.c \
	src/check/instruction/named_checks.h \
	src/check/instruction/operand_complaints.c \
	src/check/instruction/operand_slips.c \
	src/check/instruction/precedent.c src/check/instruction/precedent.h \
	src/check/instruction/operands.c \
	src/check/instruction/operands.h \
	src/check/instruction/vector_operands.c \
	src/check/instruction/signature_complaints.c \
	src/check/instruction/spelling_complaints.c
