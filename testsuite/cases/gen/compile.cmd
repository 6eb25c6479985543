ptxkit gen clamp.ll | tee plain.ptx
# A byte order mark and CRLF line ends change nothing.
{ printf '\357\273\277'; sed 's/$/\r/' clamp.ll; } | ptxkit gen - | cmp - plain.ptx
printf 'BC\300\336\0' | ptxkit gen -
