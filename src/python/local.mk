EXTRA_DIST += pyproject.toml src/python/backend/ptxkit_backend.py \
	$(srcdir)/src/python/ptxkit/*.py src/python/ptxkit/py.typed \
	testsuite/python/test_package.py
TESTS += testsuite/scripts/python.sh
