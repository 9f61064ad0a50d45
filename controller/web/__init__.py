"""What every page shares: the server, its guards, sign-in, streams and the theme."""
