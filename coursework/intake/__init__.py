"""From a course site's download to students and their notebooks."""
