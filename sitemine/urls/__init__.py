"""What an address is: its one spelling, its dust and secrets, and whether it acts."""
