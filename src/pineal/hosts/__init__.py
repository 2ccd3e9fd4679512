"""Where minds run."""
