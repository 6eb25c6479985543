# The first file takes the longest, so other threads finish before it.
mkdir many
{ yes // | head -n 500000; cat wide.ptx; } > many/0.ptx
for i in $(seq 1 60); do cp unset.ptx many/$i-a.ptx; cp wide.ptx many/$i-b.ptx; done
for format in text json; do
    ptxkit check --format $format --summary -j1 many > one 2>&1
    ptxkit check --format $format --summary -j8 many 2>&1 | cmp - one && tail -n 1 one
done
