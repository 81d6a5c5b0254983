"""Why a table may score better, or worse, than it should."""
