ptxkit --version
