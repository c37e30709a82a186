"""A review of played hands, for people: in the terminal, and as a page."""
