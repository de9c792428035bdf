"""The described site map."""
