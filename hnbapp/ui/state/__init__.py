"""The pattern that the three tabs share, with no Qt in it: events, background jobs, undo and commands."""
