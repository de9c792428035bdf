"""The parts of a crawl: seeds, scope, frontier, robots, politeness and finishing."""
