"""The egg holds only the settings. sitemine has compiled dependencies, so each node installs it."""

from setuptools import setup

setup(
    name="sitemine-workers",
    version="1",
    py_modules=["worker_settings"],
    entry_points={"scrapy": ["settings = worker_settings"]},
)
