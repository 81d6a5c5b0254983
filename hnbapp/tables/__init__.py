"""Reading tables and matrices, and cross-validating the set rules on a table."""
