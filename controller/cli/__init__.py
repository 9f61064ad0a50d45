"""A folder for each group of `shoectl --help`; the only place that joins controller and drivers."""
