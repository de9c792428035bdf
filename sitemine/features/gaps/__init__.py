"""What another site covers, and ours does not."""
