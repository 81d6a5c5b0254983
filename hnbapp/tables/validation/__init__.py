"""Cross-validating the set rules on a task."""
