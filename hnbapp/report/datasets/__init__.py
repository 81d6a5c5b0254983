"""The words, tables and pictures of results on tables of data."""
