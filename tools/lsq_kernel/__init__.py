"""What stands in for a notebook's kernel in the page. The build uses ``plan`` and ``tex``."""
