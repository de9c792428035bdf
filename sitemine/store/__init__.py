"""The database: schema, migrations and queries. No other package holds SQL."""

from sqlalchemy import Connection

__all__ = ["Connection"]
