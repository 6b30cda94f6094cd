"""Starting levels from online accounts."""
