"""Run each notebook, and give it its automatic marks."""
