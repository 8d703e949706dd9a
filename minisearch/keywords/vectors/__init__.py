"""Texts as matrices of term counts and weights."""
