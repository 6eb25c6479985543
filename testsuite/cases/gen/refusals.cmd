for options in 'u8:u32 --round rn' 'u8:s16 --saturate' 'f32:f64 --round rz' 'pred:f32 --saturate' \
    'f32:pred --round rp' 'f32:b32' 'f32' 'f32:s32 --round rni' 'f32:s32 --arch sm_20' 'f32:s32 a.ll'; do
    ptxkit gen --convert $options
    echo "exit $?"
done
ptxkit gen --saturate clamp.ll
ptxkit gen
ptxkit gen missing.ll
ptxkit gen outside.ll
