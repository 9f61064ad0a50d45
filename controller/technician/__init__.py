"""A technician's work at a stopped table: install it, find its reader, learn the codes, and test it."""
