"""Six guided lessons that drive the real tabs. Only panel.py uses Qt."""
