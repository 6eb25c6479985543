libcore_la_SOURCES += \
	src/sem/matrix/core.c \
	src/sem/matrix/core.h \
	src/sem/matrix/descriptor.c \
	src/sem/matrix/descriptor.h \
	src/sem/matrix/fragments.c \
	src/sem/matrix/fragments.h \
	src/sem/matrix/multiply.c \
	src/sem/matrix/multiply.h \
	src/sem/matrix/odd_products.c \
	src/sem/matrix/product.c \
	src/sem/matrix/product.h \
	src/sem/matrix/swizzle.h \
	src/sem/matrix/tmem_layout.c \
	src/sem/matrix/tmem_layout.h \
	src/sem/matrix/tmem_product.c \
	src/sem/matrix/tmem_product.h \
	src/sem/matrix/wmma.c \
	src/sem/matrix/wmma.h
