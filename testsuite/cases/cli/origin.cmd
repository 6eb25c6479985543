ptxkit check -w origin.ptx 2>&1 | sed -n -e 's/: error: .*/: error/p' -e '/ here$/{/^origin/!p;}'
grep -v 'mov.b32\|twice\|bra' origin.ptx > one.ptx
ptxkit check -w --format json one.ptx | tr -d ' \n' | grep -o '"function".\{1,150\}"inlined_at":[^}]*}'
ptxkit check -w --format sarif one.ptx | tr -d ' \n' |
    grep -o -e '"logicalLocations":[^]]*]' -e '"uri":"[kC][^}]*},"region":[^}]*}'
ptxkit check -w --format github one.ptx | grep -o 'from .*:67:27'
