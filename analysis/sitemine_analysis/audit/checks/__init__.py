"""One module for each check. `audit.registry` lists them."""
