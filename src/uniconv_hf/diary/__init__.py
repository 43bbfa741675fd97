"""What can be booked, and what has been: opening hours, availability and the ledger."""
