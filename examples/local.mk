EXTRA_DIST += examples/README.md examples/autotools examples/bad examples/library \
	examples/brighten.ptx examples/reduce.ptx examples/saxpy.ptx
