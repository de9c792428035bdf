"""Delete old snapshots, or accept one that was set aside."""
