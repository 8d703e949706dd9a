"""Web archives: records are framed, the newest capture of each page is chosen, and workers read it."""
