"""The formats that every table can be written in, one module for each."""
