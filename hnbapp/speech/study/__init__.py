"""The paper's speaker experiments, and speech that is held out for fair demonstrations."""
