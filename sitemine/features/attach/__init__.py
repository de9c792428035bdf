"""Join the user's own table to a site by URL."""
