"""Which controlled terms suit a text, going by labelled examples?"""
