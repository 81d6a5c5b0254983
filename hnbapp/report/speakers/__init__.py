"""The words, tables and pictures of the speaker study."""
