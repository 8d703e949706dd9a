"""Which pages matter? The link graph, PageRank and its diagnosis."""
