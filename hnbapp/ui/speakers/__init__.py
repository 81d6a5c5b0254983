"""The Speakers tab."""
