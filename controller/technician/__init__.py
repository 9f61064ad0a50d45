"""A technician's work at a stopped table: find the reader, learn its codes, and prove the installation."""
