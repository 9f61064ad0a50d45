"""What is shown, and the dealer's prompts."""
