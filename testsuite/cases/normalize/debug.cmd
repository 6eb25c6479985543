ptxkit normalize lineinfo.ptx
echo '-- for a debugger, names and offsets stay'
sed 's/sm_90/sm_90, debug/' lineinfo.ptx > debug.ptx
ptxkit normalize debug.ptx | sed -n '/entry/,/^}/p'
echo '-- stripped'
ptxkit normalize --strip-debug debug.ptx
