"""Which sentences stand for a text?"""
