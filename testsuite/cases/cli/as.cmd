ptxkit as -I include -m sm_90 --verify -o out.o raw.s && cat out.o
echo "> through links, and ordering twice changes nothing"
for name in as nvptx-none-as; do
    ln -s "$(command -v ptxkit)" $name
    ./$name < raw.s | cmp - out.o
done
./as out.o | cmp - out.o
./as -o /dev/null raw.s && [ -c /dev/null ] || echo "the device is gone"
echo "> errors name the input's lines, and leave no output"
sed 's/%r1, \[/%r2, [/' raw.s > wrong.s
sh brief ./as -o out.o wrong.s
[ ! -e out.o ] || echo "the output is left"
sh brief ./as -v --no-verify -o out.o wrong.s
sh brief ./as -o wrong.s wrong.s
[ -s wrong.s ] || echo "the input is gone"
sh brief ./as -m sm_80 raw.s
echo "> a cycle"
sed 's/= { generic(tail) }/= { generic(head) }/' raw.s | ./as --no-verify
echo "status $?"
echo "> empty input"
./as -o empty.o < /dev/null && wc -c < empty.o
echo "> usage"
sh brief ./as raw.s raw.s
sh brief ./as missing.s
sh brief ./as -o missing/out.o raw.s
