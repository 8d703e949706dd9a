"""What is a match worth? The weighting formulas, the blend with PageRank, and explanations."""
