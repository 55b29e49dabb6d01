"""The cases, answers and hints of the book's code exercises.

Readers reach them through ``lsq_helpers.exercises.check``.
"""
