"""Models of one row, and the rules that combine a set of rows."""
