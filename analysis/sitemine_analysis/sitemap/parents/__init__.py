"""Score each page's candidate parents with a learned model, and take the best tree."""
