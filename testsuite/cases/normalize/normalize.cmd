ptxkit normalize spelling.ptx | tee once.ptx
ptxkit normalize --check once.ptx
ptxkit normalize --keep-names --keep-comments spelling.ptx | sed -n '1p; /^{/,$p'
sed 's/and.b32/and.b64/' spelling.ptx | ptxkit normalize -
