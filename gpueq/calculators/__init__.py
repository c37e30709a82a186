"""The questions that a player asks about one hand."""
