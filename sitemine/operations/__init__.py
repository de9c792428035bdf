"""One module for each thing that a user does: load, call the analysis, save."""
