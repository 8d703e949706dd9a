"""What answers this query? Text becomes a syntax tree, then a plan, which kernels run over the postings."""
