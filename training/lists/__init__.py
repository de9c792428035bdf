"""Fitting the models that extract top-k lists."""
