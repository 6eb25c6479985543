EXTRA_DIST += examples/README.md examples/autotools examples/bad examples/intrinsics.cu examples/library \
	examples/brighten.ptx examples/reduce.ptx examples/run examples/saxpy.ptx
