"""What a program calls: the `Library`, and what hangs from it. It only joins the parts below."""
