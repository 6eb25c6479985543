#!/bin/sh
# generate.sh TYPE BYTES: prints a kernel that fills an array of that type with one value.
cat << END
.version 8.0
.target sm_80
.address_size 64

.visible .entry fill_$1(.param .u64 array, .param .$1 value)
{
    .reg .u32 %index;
    .reg .u64 %address;
    .reg .$1 %value;

    ld.param.u64 %address, [array];
    ld.param.$1 %value, [value];
    cvta.to.global.u64 %address, %address;
    mov.u32 %index, %tid.x;
    mad.wide.u32 %address, %index, $2, %address;
    st.global.$1 [%address], %value;
    ret;
}
END
