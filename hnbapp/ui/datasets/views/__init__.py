"""The widgets that show the state of the Datasets tab."""
