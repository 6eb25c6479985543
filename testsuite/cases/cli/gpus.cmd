ptxkit check --arch sm_80,sm_90a,sm_120 clean.ptx
ptxkit check --arch sm_90,sm_75,sm_70 clean.ptx 2>&1 | grep -o 'PTX for .*'
sed 's/^{/{ .shared .b8 big[65536]; st.shared.b8 [big], 0;/' clean.ptx > big.ptx
sh brief ptxkit check -w --arch sm_90a,sm_100a big.ptx
sh brief ptxkit check -w --arch sm_90a,sm_100 big.ptx
ptxkit check --arch sm_80, clean.ptx
ptxkit gen --arch sm_80,sm_90 --convert u8:f32
