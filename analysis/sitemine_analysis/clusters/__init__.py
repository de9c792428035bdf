"""Topic clusters. `build.find_clusters` is the way in."""
