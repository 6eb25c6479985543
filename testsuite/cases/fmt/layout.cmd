ptxkit fmt layout.ptx
