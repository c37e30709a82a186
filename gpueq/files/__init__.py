"""Users' tables in, Parquet out, and writes that are whole or absent."""
