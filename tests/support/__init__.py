"""Servers, builders and process helpers for the tests."""
