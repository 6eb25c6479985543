#!/bin/sh
# Runs a kernel on the CPU, where a race or an overrun fails it too, and compares what it wrote.
set -e
$PTXKIT run fill_u32.ptx --block 4 --arg 'u32[4]' --arg u32=7 --save 0=filled.bin
test "$(od -An -v -tu4 filled.bin | xargs)" = "7 7 7 7"
