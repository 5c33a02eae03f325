"""How a query is planned and run, and how scored shots become hits."""
