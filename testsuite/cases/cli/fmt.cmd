sed 's/    ret;/  ret ;/' clean.ptx > loose.ptx
sed 's/ret;/ret/' clean.ptx > broken.ptx
echo "> stdout"
ptxkit fmt loose.ptx | cmp - clean.ptx
ptxkit fmt - < loose.ptx | cmp - clean.ptx
sh brief ptxkit fmt broken.ptx | sed 's/ \[.*//'
echo "> --check"
sh brief ptxkit fmt --check clean.ptx wide.ptx
sh brief ptxkit fmt --check clean.ptx loose.ptx
echo "> --diff"
printf '%s' "$(sed 's/^.version /&  /' loose.ptx)" > 'two hunks.ptx'
ptxkit fmt --diff clean.ptx 'two hunks.ptx'
echo "status $?"
echo "> -w"
cp broken.ptx broken.copy
chmod 604 loose.ptx
ln -s loose.ptx link.ptx
touch -t 200101010000 clean.ptx
sh brief ptxkit fmt -w broken.ptx link.ptx clean.ptx | sed 's/ \[.*//'
cmp broken.ptx broken.copy
cmp loose.ptx clean.ptx
stat -c '%n %a' loose.ptx
readlink link.ptx
date -r clean.ptx +%Y
echo "> usage"
ptxkit fmt -w --check clean.ptx
ptxkit fmt -w - < clean.ptx
