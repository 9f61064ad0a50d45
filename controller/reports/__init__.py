"""What people read: log lines, a coup's story, the spreadsheet and the report."""
