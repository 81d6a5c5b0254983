"""From typed columns to a task of classification: what each column is for, and what to beware of."""
