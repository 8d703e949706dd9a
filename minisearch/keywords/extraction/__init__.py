"""Which phrases name a text's subject? `methods.py` is the way in."""
