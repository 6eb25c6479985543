ptxkit cfg unset.ptx k | sed -n 1p | cut -c1-7
sh brief ptxkit cfg unset.ptx main
sh brief ptxkit cfg wide.ptx
