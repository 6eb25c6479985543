mkdir real
cat > real/ptxas <<'END'
#!/bin/sh
for word; do
    case $word in
    - | /dev/fd/*) cat "$word" | sed -n 1p ;;
    *) echo "$word" ;;
    esac
done | tr '\n' ' '
echo '(real)'
END
chmod +x real/ptxas
export PTXKIT_PTXAS_PATH="$PWD/real"
echo '> the questions that decide what a caller writes'
for question in --version --list-version --list-arch; do ptxkit ptxas $question; done
ptxkit ptxas --help | sed -n 1p
echo '> what ptxkit knows, it verifies alone'
sh brief ptxkit ptxas -arch=sm_80 clean.ptx
echo '> what it does not know goes on, and still writes nothing unasked'
sed 's/8\.0/9.9/' wide.ptx > new.ptx
ptxkit ptxas -arch=sm_80 new.ptx
ptxkit ptxas -arch=sm_80 -o k.cubin - < new.ptx
ptxkit ptxas --input-as-string '.version 99.99'
ptxkit ptxas -arch=sm_200 clean.ptx
ptxkit ptxas --new-option clean.ptx
echo '> pipes'
mkfifo named
cat clean.ptx > named &
ptxkit ptxas -arch=sm_80 -o k.cubin named
cat clean.ptx | ptxkit ptxas -arch=sm_80 -o k.cubin /dev/fd/3 3<&0 < /dev/null
