"""The shove calculator."""
