"""What stands in for a notebook's kernel in the page. The build and the grader use parts of it."""
