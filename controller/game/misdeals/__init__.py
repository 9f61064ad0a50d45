"""What can go wrong: the catalogue, and the checks that need nothing but cards."""
