for flags in -Werror=undefined-predicate "-Werror -Wno-error=undefined-predicate" \
    "-Wno-error=undefined-predicate -Werror" "-Werror=undefined-predicate -Wno-error" \
    "-Wno-undefined-predicate -Werror=undefined-predicate" "-Werror=undefined-predicate -w" \
    "-Wno-undefined-predicate -Wno-error=undefined-predicate" -Wno-error=register-width \
    -Werror=undefined-predicat -Werror=all; do
    echo "> $flags"
    sh brief ptxkit check $flags unset.ptx | grep -v '^Try'
done
echo "> an error that another ptxas may not give"
sed 's/8\.0/9.9/' clean.ptx > new.ptx
sh brief ptxkit check -Wno-error=version-too-new new.ptx
