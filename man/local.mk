dist_man_MANS = man/ptxkit.1 man/libptxkit.3
nodist_man_MANS = man/ptxkit-rules.7

# The object is rebuilt whenever a rule's entry changes.
man/ptxkit-rules.7: man/write-rules-page.c src/base/rules.lo
	$(AM_V_GEN)$(MKDIR_P) man && \
		$(CC_FOR_BUILD) -std=c11 -I$(srcdir)/src $(WARNING_CFLAGS) -o man/write-rules-page \
			$(srcdir)/man/write-rules-page.c $(srcdir)/src/base/rules.c && \
		man/write-rules-page > $@.new && mv $@.new $@

EXTRA_DIST += man/write-rules-page.c
CLEANFILES += man/ptxkit-rules.7 man/write-rules-page
