ptxkit gen --convert f64:s8 --round rn --saturate
ptxkit gen --convert pred:f64 | grep selp
ptxkit gen --convert u8:u32 | grep cvt
ptxkit gen --convert s32:bf16 --arch sm_80 | grep cvt
ptxkit gen --convert s32:bf16 --arch sm_90 | grep cvt
