"""Which of an index's terms are worth keeping?"""
