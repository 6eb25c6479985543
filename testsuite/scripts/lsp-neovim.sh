#!/bin/sh
# A real client: headless Neovim, set up by the lines that the manual gives.
. "$(dirname "$0")/common.sh"
need nvim
export XDG_CACHE_HOME="$scratch" XDG_CONFIG_HOME="$scratch" XDG_DATA_HOME="$scratch" \
    XDG_STATE_HOME="$scratch" LC_ALL=C.UTF-8
nvim --clean --headless -c 'execute has("nvim-0.7") ? "quit" : "cquit"' < /dev/null ||
    skip "Neovim is older than 0.7"

sed -n '/^```lua/,/^```/{/^```/!p;}' "$top_srcdir/docs/editors.md" > init.lua
copy "$examples/saxpy.ptx" kernel.ptx
copy "$top_srcdir/testsuite/lsp/neovim.lua" .
timeout 300 nvim --headless -n -i NONE -u init.lua -c 'luafile neovim.lua' < /dev/null > out ||
    fail "$(cat out)"
holds out passed
