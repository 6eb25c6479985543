#!/bin/sh
# Each layer may include only itself and the layers before it.
set -eu
cd "${top_srcdir:?}"

grep -rn --include='*.[chly]' --include='*.def' '^ *#include "' src grammar | awk -F '[:"]' '
BEGIN {
    levels = split("base isa ast parse check sem flow value lint run emit gen,inline api lsp,driver cli", level, " ")
    for (i = 1; i <= levels; i++)
        for (j = split(level[i], names, ","); j > 0; j--)
            rank[names[j]] = i
    owner["ptx"] = "parse"
    owner["llvm"] = "gen"
}
function layer(path,    parts) {
    sub(/^src\//, "", path)
    split(path, parts, /[\/_]/)
    if (parts[1] != "grammar")
        return parts[1]
    return parts[2] in owner ? owner[parts[2]] : "inline"
}
$4 ~ /\// {
    from = layer($1)
    to = layer($4)
    seen++
    if (!(from in rank) || !(to in rank) || (from != to && rank[to] >= rank[from])) {
        print $1 ":" $2 ": " from " may not include " $4
        wrong++
    }
}
END { exit wrong || !seen }'
