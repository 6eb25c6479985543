ln -s "$(command -v ptxkit)" ptxas
export PTXKIT_PTXAS_PATH="$PWD"
echo "> verdicts"
sh brief ./ptxas -c - -arch=sm_80 < unset.ptx
sh brief ./ptxas -arch=sm_75 -O3 -m64 --maxrregcount 32 -lineinfo --gpu-name sm_90 -o /dev/null clean.ptx
sh brief ./ptxas -arch compute_80 clean.ptx wide.ptx
sh brief ./ptxas clean.ptx
sh brief ./ptxas -arch=sm_80 -ias "$(cat wide.ptx)"
echo "> usage"
for words in "" "-arch=sm_99 clean.ptx" "-arhc=sm_80 clean.ptx" "clean.ptx -arch" missing.ptx; do
    sh brief ./ptxas $words
done
echo "> LLVM's probes"
./ptxas --version | grep -o 'release [0-9.]*'
./ptxas --list-version | sed -n '1p;$p'
./ptxas --list-arch | xargs
./ptxas --help | sed -n '/^--gpu-name/,/^--o/p' | grep -o "'sm_[0-9af]*'" | sed -n '1p;$p'
sh brief ./ptxas -m 32
sh brief ./ptxas "-m 32"
echo "> a cubin takes the real one"
sh brief ./ptxas -arch=sm_80 -o k.cubin clean.ptx
mkdir wrapper real
printf '#!/bin/sh\nexec ptxkit ptxas "$@"\n' > wrapper/ptxas
printf '#!/bin/sh\necho "real: $*"; cmp - clean.ptx; exit 7\n' > real/ptxas
chmod +x wrapper/ptxas real/ptxas
unset PTXKIT_PTXAS_PATH
PATH="$PWD:$PWD/wrapper:$PWD/real:$PATH"
cat clean.ptx | sh brief ptxas -arch=sm_80 --new-option -o k.cubin -
sh brief ptxas -arch=sm_80 -o k.cubin wide.ptx
[ ! -e k.cubin ]
