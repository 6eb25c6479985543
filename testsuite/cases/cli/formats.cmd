name=$(printf 'a "b",%%:\377.ptx')
sed 's|add\.|/*\xc3\xa9*/ add.|' wide.ptx > "$name"
ptxkit check --format json clean.ptx
ptxkit check --format json "$name" missing.ptx
ptxkit check --format github "./$name"
ptxkit check --format sarif "$name" | sed -n '/"invocations"/,$p'
