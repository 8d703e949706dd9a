"""What are a text's terms? One analyser serves the index, queries and snippets."""
