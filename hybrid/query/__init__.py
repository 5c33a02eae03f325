"""The query language, and how a query is planned and run."""
