#!/bin/sh
# pre-commit itself runs the hooks that the project defines.
. "$(dirname "$0")/common.sh"
need git pre-commit
export HOME="$scratch" PRE_COMMIT_HOME="$scratch/cache"
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

git init -q hooks
copy "$top_srcdir/.pre-commit-hooks.yaml" hooks
git -C hooks add -A
git -C hooks -c user.name=test -c user.email=test@example.invalid commit -q -m Hooks

git init -q project
cd project
sed 's/, %/,%/g' "$examples/saxpy.ptx" > saxpy.ptx
git add saxpy.ptx
exits 0 pre-commit try-repo ../hooks ptxkit-check --all-files
exits 1 pre-commit try-repo ../hooks ptxkit-fmt --all-files
cmp saxpy.ptx "$examples/saxpy.ptx"

copy "$examples/bad/undefined-predicate.ptx" .
git add undefined-predicate.ptx
exits 0 pre-commit try-repo ../hooks ptxkit-check --all-files
holds out "[undefined-predicate]"

copy "$examples/bad/b8-use.ptx" .
git add b8-use.ptx
exits 1 pre-commit try-repo ../hooks ptxkit-check --all-files
holds out "[b8-use]"
