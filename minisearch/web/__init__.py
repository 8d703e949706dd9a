"""The search page and its API: a thin layer over an open index."""
