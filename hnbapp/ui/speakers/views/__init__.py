"""The Speakers tab's widgets, which show its state and call its commands."""
