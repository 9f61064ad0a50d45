"""What stands between this machine and a working table, and which settings its reader needs."""
