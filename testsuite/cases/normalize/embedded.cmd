ptxkit fmt embedded.ptx | tee once.ptx
ptxkit fmt --check once.ptx
echo '-- a label that metadata names keeps its name'
ptxkit normalize embedded.ptx | tee normal.ptx
ptxkit diff embedded.ptx normal.ptx
echo '-- the text is compared whole, unless debug data is ignored'
sed 's/a ,b/a, b/' embedded.ptx > other.ptx
ptxkit diff embedded.ptx other.ptx > /dev/null || echo differs
ptxkit diff --strip-debug embedded.ptx other.ptx
ptxkit normalize --strip-debug embedded.ptx
echo '-- faults in the text'
for edit in 's/$/\r/' '/source_end/d' 's/@k/@é/'; do
    sed "$edit" embedded.ptx | ptxkit check -w - 2>&1 | grep error:
done
