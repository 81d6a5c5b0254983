"""The widgets of the lectures."""
