"""`doctor`: what stops this machine from working as a table, and which settings its reader needs."""
