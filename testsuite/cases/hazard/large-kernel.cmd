# A large kernel is searched as deeply as a small one, and as deeply by default as with -Wall.
{
    printf '.version 8.0\n.target sm_80\n.address_size 64\n.entry k()\n{\n'
    printf '.reg .b64 %%a;\n.reg .pred %%p;\n.shared .align 4 .b8 tile[16];\n'
    printf 'mov.u64 %%a, tile;\nadd.u64 %%a, %%a, 16;\nst.shared.u32 [%%a], 1;\nst.u32 [%%a], 1;\n'
    printf 'LOOP:\nsub.u64 %%a, %%a, 4;\nst.local.u32 [%%a], 1;\nsetp.ne.u64 %%p, %%a, 0;\n@%%p bra LOOP;\n'
    awk 'BEGIN { for (i = 0; i < 300; i++) print "membar.cta;" }'
    echo '}'
} >large.ptx
ptxkit check large.ptx 2>&1
ptxkit check -Wall large.ptx 2>&1 | grep -c 'address-space'
