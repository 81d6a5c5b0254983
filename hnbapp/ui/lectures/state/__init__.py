"""What the lectures know and decide, with no Qt."""
