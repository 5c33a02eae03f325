"""The public Python interface: `Library` and its helpers. It holds little logic, and calls the other packages."""
