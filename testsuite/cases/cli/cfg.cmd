ptxkit cfg unset.ptx k | head -n 1 | cut -c1-7
sh brief ptxkit cfg unset.ptx main
sh brief ptxkit cfg wide.ptx
