# Prints one module, for the target $1, with every conversion that gen does not refuse.
types='pred u8 s8 u16 s16 u32 s32 u64 s64 f16 bf16 f32 f64'
for from in $types; do
    for to in $types; do
        for options in '' --saturate --round=rn --round=rz --round=rm --round=rp \
            '--round=rp --saturate'; do
            ptxkit gen --arch "$1" --convert "$from:$to" $options 2> /dev/null
        done
    done
done | awk '!/^\.(version|target|address_size)/ || !seen[$0]++'
