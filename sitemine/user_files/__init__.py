"""Readers for the files with which users steer sitemine."""
