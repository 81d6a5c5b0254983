"""What the Datasets tab holds and decides, with no Qt in it."""
