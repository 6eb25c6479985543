mkdir -p p/vendor/deep p/src/vendor p/tests
for file in a vendor/b vendor/deep/c src/d.gen src/vendor/e tests/f; do cp wide.ptx p/$file.ptx; done
left() {
    echo "> $*" | sed "s|$PWD|PWD|g"
    echo $(ptxkit check "$@" 2>&1 | sed -n 's|.*/\([^/]*\)\.ptx:.* error: .*|\1|p; /^ptxkit: /p')
}
left --exclude vendor p
left --exclude vendor/ --exclude '*.gen.ptx' p
left --exclude src/vendor p
left --exclude ./p/vendor p
left --exclude ./vendor p
left --exclude "$PWD/p/vendor" p
left --exclude '*/vendor/*' "$PWD/p"
left --exclude 'p/**/[ace].ptx' p
left --exclude 'test*.ptx' --exclude vend p
left --exclude vendor p/a.ptx p/vendor/deep/c.ptx
left --exclude '*.ptx' p
(cd p/src && left --exclude p --exclude deep --exclude vendor ../vendor/deep/c.ptx ../a.ptx .)
(cd p/src && left --exclude p .)
left --exclude '' p
sed 's/, /,/' clean.ptx > p/vendor/b.ptx
ptxkit fmt --check --exclude b.ptx p/vendor
