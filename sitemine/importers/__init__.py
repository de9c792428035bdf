"""Readers that take pages from files in place of the network."""
