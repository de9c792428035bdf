"""Results on a terminal and in files. Nothing here knows of a feature."""
