EXTRA_DIST += examples/saxpy.ptx
