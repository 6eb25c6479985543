# Cuts the project's inputs into small seeds, written to `directory`: one for each module, and for
# a long PTX module its declarations with a few instructions at a time.
function write(text,    path) {
    path = directory "/" ++seeds
    printf "%s", text >path
    close(path)
}

function finish(    head, text, i) {
    for (i = 1; i <= count; i++) {
        text = text lines[i] "\n"
        if (i == last_declaration)
            head = text
        if (head && count > 60 && i > last_declaration && (i - last_declaration) % 16 == 0) {
            write(text "}\n")
            text = head
        }
    }
    if (count)
        write(text)
    count = last_declaration = 0
}

FNR == 1 || /^\/\/ -----/ { finish() }
/^\/\/ -----/ { next }
{ sub(/ *\/\/ (error|warning):.*/, ""); lines[++count] = $0 }
/^[ \t]*\.reg / { last_declaration = count }
END { finish() }
