"""What is this text about? Keywords, summaries, vectors, term statistics and learned indexing."""
