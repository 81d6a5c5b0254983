"""What leaves the app: charts and sheets as plain data, and their CSV, figure and HTML forms."""
