"""The student's side of grading: it runs cells and calls functions, and is trusted with nothing.

The same code runs in Pyodide under Deno and, on request, in ordinary Python.
"""

# What a notebook may lack in Pyodide, beside packages.
INTEGERS, THREADS = "64-bit integers", "threads or other programs"
