"""What does a page say? Bytes in; title, blocks of text and links out."""
