"""How is it stored? Building, publishing and opening an index. docs/index-format.md has the layout."""
