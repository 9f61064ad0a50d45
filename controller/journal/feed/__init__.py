"""The event feed: the journal, as other programs may hear it."""
