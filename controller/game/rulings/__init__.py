"""What a supervisor may do."""
