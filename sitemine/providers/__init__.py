"""Search providers, one module each, and the steps from their results to an answer."""
