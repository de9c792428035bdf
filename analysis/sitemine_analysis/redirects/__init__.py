"""Find the new address of each page of a site that has moved."""
