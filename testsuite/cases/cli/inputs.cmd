mkdir -p tree/b tree/.git tree/a.ptx empty
for name in z.ptx b/y.ptx b/X.PTX a.ptx/w.ptx .git/no.ptx .no.ptx no.txt; do cp wide.ptx tree/$name; done
ln -s z.ptx tree/link.ptx
ln -s .. tree/b/loop
mkfifo tree/pipe.ptx
echo "> a directory"
sh brief ptxkit check --summary tree
echo "> trouble does not stop the others"
sh brief ptxkit check missing.ptx wide.ptx empty "$(printf 'odd\033[2J\n.ptx')"
echo "> standard input"
sh brief ptxkit check - < wide.ptx
cat wide.ptx | sh brief ptxkit check
{ yes // | head -n 100000; cat wide.ptx; } | sh brief ptxkit check -
echo "> not PTX"
printf '\177ELF\002\001\001\000\000\000' > k.cubin
: > nothing.ptx
for file in k.cubin nothing.ptx; do ptxkit check $file 2> /dev/null; echo "status $?"; done
echo "> past the limit"
dd if=/dev/null of=huge.ptx bs=1048576 seek=1025 2> /dev/null
ptxkit check huge.ptx
