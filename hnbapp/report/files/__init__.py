"""Reports, pictures and tables in the forms in which they are saved."""
