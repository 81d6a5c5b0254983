"""The paper's experiments, and the figures that the lessons quote."""
