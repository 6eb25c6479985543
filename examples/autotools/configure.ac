AC_INIT([fill], [1.0])
AM_INIT_AUTOMAKE([foreign])
AC_CHECK_PROG([PTXKIT], [ptxkit], [ptxkit])
AM_CONDITIONAL([HAVE_PTXKIT], [test -n "$PTXKIT"])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
