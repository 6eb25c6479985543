for flags in "" -w -Werror "-Werror -Wno-error" -Wno-undefined-predicate \
    "-Wno-undefined-predicate -Wundefined-predicate" "-Wno-undefined-predicate -Wall -Werror"; do
    echo "> $flags"
    sh brief ptxkit check $flags unset.ptx | grep -v unused
done
echo "> --arch"
sh brief ptxkit check --arch sm_90a clean.ptx
sh brief ptxkit check clean.ptx --arch=sm_75
echo "> a newer version"
sed 's/8\.0/9.9/' clean.ptx > new.ptx
sh brief ptxkit check new.ptx
sh brief ptxkit check -Wno-version-too-new new.ptx
echo "> the cap is for each file"
sed '/add.s32/{p;p;}' wide.ptx > three.ptx
sh brief ptxkit check --max-shown 1 --summary three.ptx three.ptx
