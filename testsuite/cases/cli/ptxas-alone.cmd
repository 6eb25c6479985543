export PTXKIT_PTXAS_PATH=
module() { printf '.version 9.0\n.target %s\n.address_size 64\n%s\n' "${3-sm_80}" "$2" > "$1.ptx"; }
verify() { echo "$*:" $(sh brief ptxkit ptxas -arch=sm_90 "$@" 2>&1); }
echo "> XLA's probe"
ptxkit ptxas --input-as-string '.version 99.99' 2>&1 | awk -F "'" 'NF > 1 { print NF, $2 }'
echo '> without a linker'
module call '.extern .func f(); .func g() { call f; }'
module table '.extern .func f(); .global .u64 p = f;'
module unsized '.extern .global .u32 x[];'
module fine '.extern .func f(); .extern .func free(); .extern .shared .u32 s[]; .entry k() { call free; }'
module large '.entry k() { .shared .b8 big[50000]; .reg .b32 r; mov.u32 r, big; }'
for words in large.ptx '-c large.ptx' call.ptx '-c call.ptx' '-ewp call.ptx' '-arch=compute_90 call.ptx' table.ptx unsized.ptx \
    '-Werror --regAllocOptLevel=2 fine.ptx'; do
    verify $words
done
echo '> -e, and several inputs'
module device '.visible .func d() { ret; }'
module private '.global .u32 x;'
module user '.extern .global .u32 x;'
module public '.visible .global .u32 x;'
for words in '-e k fine.ptx' '-e k,j fine.ptx' '-e d device.ptx' '-c -e d device.ptx' 'device.ptx device.ptx' \
    'private.ptx public.ptx' 'public.ptx private.ptx' 'user.ptx public.ptx' 'user.ptx public.ptx public.ptx'; do
    verify $words
done
echo '> -Werror'
module blocks '.entry k() .minnctapersm 2 { ret; }'
module crowded '.entry k() .maxntid 65 .minnctapersm 22 { ret; }'
module full '.entry k() .maxntid 64 .minnctapersm 32 .maxnreg 24 { .pragma "nounroll"; }'
module few '.entry k() .maxnreg 23 { ret; }'
module pragma '.entry k() { .pragma "unroll"; }'
module loc '.entry k() { .loc 1 2 3 ret; }'
module debug '.section .debug_str { .b8 0 }' 'sm_80, debug'
module vote '.entry k() { .reg .pred p; vote.any.pred p, p; }' sm_60
module multicast '.entry k() { .reg .b16 h; .reg .b64 d; cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [d], [d], 16, [d], h; }' sm_90
for name in blocks crowded few pragma loc debug vote multicast user; do
    ptxkit ptxas -arch=sm_90 $name.ptx && ptxkit ptxas -arch=sm_90 -Werror -w $name.ptx && verify -Werror $name.ptx
done
verify -Werror full.ptx
verify -Werror -arch=sm_86 full.ptx
verify -Werror --maxrregcount 8 full.ptx
verify -Werror --suppress-async-bulk-multicast-advisory-warning multicast.ptx
