"""Bring a database to the current format, all at once or not at all."""

from pathlib import Path

from sqlalchemy import Connection, inspect

from sitemine.store.migrations.versions import format_1, format_2, format_3

VERSION_TABLE = "sitemine_format"
_SCRIPTS = Path(__file__).with_name("migrations")
FORMAT = max(
    int(path.stem.removeprefix("format_")) for path in _SCRIPTS.glob("*/format_*.py")
)  # The last format that came with a change to how pages are parsed.
_READ_ALIKE_SINCE = 3


def stored_format(connection: Connection) -> int | None:
    """0 for a database without tables, None for another program's."""
    names = inspect(connection).get_table_names()
    if VERSION_TABLE not in names:
        return None if names else 0
    version = str(connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar())
    return int(version) if version.isdecimal() else None


def upgrade(connection: Connection) -> None:
    """Run the missing migrations inside the caller's transaction."""
    if (old_format := stored_format(connection)) == 0:
        format_1.create(connection)
        format_2.apply(connection)
        format_3.apply(connection)
        connection.exec_driver_sql(
            f"CREATE TABLE {VERSION_TABLE} (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"
        )
        connection.exec_driver_sql(f"INSERT INTO {VERSION_TABLE} VALUES ('{format_3.revision}')")
    if stored_format(connection) != FORMAT:
        _run_alembic(connection)
    if old_format and old_format < _READ_ALIKE_SINCE:
        from sitemine.store.migrations.refresh import refresh  # Slow to import.

        refresh(connection, old_format)


def _run_alembic(connection: Connection) -> None:
    from alembic import command  # Slow to import.
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_SCRIPTS).replace("%", "%%"))
    command.upgrade(config, "head")
