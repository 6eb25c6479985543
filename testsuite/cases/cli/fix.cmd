sed 's/ret;/mov.u32 %r, 1\n    ret/' clean.ptx > broken.ptx
chmod 640 broken.ptx
ptxkit check --fix - < broken.ptx 2> /dev/null > piped.ptx
sh brief ptxkit check --fix broken.ptx
tail -n 3 broken.ptx
cmp piped.ptx broken.ptx && stat -c %a broken.ptx
echo "> guesses and warnings change nothing"
sed 's/ret;/rett;/' clean.ptx > guess.ptx
before=$(cat guess.ptx unset.ptx wide.ptx)
sh brief ptxkit check --fix -Werror guess.ptx unset.ptx wide.ptx
[ "$before" = "$(cat guess.ptx unset.ptx wide.ptx)" ]
