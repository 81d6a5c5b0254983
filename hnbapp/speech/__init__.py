"""From samples to frames, features and running evidence; the class of speakers and its file."""
