"""Readers of the files in which test collections come."""
