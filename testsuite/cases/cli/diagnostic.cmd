ptxkit check clean.ptx
ptxkit check wide.ptx
