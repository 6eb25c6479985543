AC_PREREQ([2.69])
AC_INIT([ptxkit], [1.1.0])
AC_CONFIG_SRCDIR([src/base/unit.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_SUBST([ARFLAGS], [cr])
LT_INIT([pic-only])
PKG_PROG_PKG_CONFIG

AM_CONDITIONAL([BUILD_SHARED], [test "$enable_shared" = yes])
AM_CONDITIONAL([BUILD_STATIC], [test "$enable_static" = yes])
AC_SUBST([LIBTOOL_OBJDIR], [$objdir])
AS_CASE([$host_os], [darwin*], [apple_linker=yes])
AM_CONDITIONAL([APPLE_LINKER], [test "$apple_linker" = yes])
AC_CHECK_TOOL([OBJCOPY], [objcopy], [objcopy])
# objcopy cannot hide the names in GCC's intermediate code.
AS_IF([$CC -flinker-output=nolto-rel -E - </dev/null >/dev/null 2>&1],
      [PRELINK_FLAGS=-flinker-output=nolto-rel])
AC_SUBST([PRELINK_FLAGS])

AC_ARG_VAR([CC_FOR_BUILD], [C compiler for the table compiler, which runs during the build])
AS_IF([test -z "$CC_FOR_BUILD"],
      [AS_IF([test "$cross_compiling" = yes], [CC_FOR_BUILD=cc], [CC_FOR_BUILD=$CC])])

# A release tarball holds the generated scanners and parsers, so these may be missing.
AM_MISSING_PROG([FLEX], [flex])
AM_MISSING_PROG([BISON], [bison])

# The parser needs more than musl's 128 KiB of stack. This gives the threads of a host more too.
AC_CHECK_DECL([__GLIBC__], [],
              [test "$apple_linker" = yes || LDFLAGS="$LDFLAGS -Wl,-z,stack-size=1048576"])

# Only the command needs argp, so it stays out of LIBS.
AC_CHECK_FUNC([argp_parse], [],
              [AC_CHECK_LIB([argp], [argp_parse], [AC_SUBST([ARGP_LIBS], [-largp])],
                            [AC_MSG_ERROR([argp is missing: install argp-standalone])])])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11])
PKG_CHECK_MODULES([CUNIT], [cunit], [have_cunit=yes], [have_cunit=no])
AM_CONDITIONAL([HAVE_CUNIT], [test "$have_cunit" = yes])
PKG_CHECK_MODULES([MPFR], [mpfr >= 4 gmp], [have_mpfr=yes], [have_mpfr=no])
AM_CONDITIONAL([HAVE_MPFR], [test "$have_mpfr" = yes])

WARNING_CFLAGS="-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile src/api/ptxkit.pc])
AC_OUTPUT
