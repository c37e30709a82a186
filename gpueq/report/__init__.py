"""Results for people: what all forms share is here, and each form has a folder."""
