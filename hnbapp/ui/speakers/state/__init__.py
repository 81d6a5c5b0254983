"""What the Speakers tab knows and decides. Nothing here imports Qt."""
