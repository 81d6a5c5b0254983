"""The Datasets tab: sets of rows from any table."""
