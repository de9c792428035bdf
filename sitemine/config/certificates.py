"""Read the certificates that SITEMINE_CA_FILE names."""

import re
import ssl
from base64 import b64decode
from pathlib import Path

from sitemine.errors import UsageError
from sitemine.page.decoding import decode_text

_PEM = re.compile(r"-----BEGIN CERTIFICATE-----([^-]*)")


def read_certificates(name: str) -> bytes:
    """The certificates of SITEMINE_CA_FILE as DER, from PEM text or from what Windows exports."""
    try:
        data = Path(name).expanduser().read_bytes()
        blocks = _PEM.findall(decode_text(data))
        # Only the Base64 is kept, since OpenSSL refuses the indents and line ends of some editors.
        certificates = b"".join(map(b64decode, blocks)) if blocks else data
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=certificates)
    except (ssl.SSLError, ValueError):
        raise UsageError(
            f"SITEMINE_CA_FILE, {name}, holds no PEM or DER certificate, or a damaged one. "
            "Export it again."
        ) from None
    except OSError as error:
        raise UsageError(f"SITEMINE_CA_FILE, {name}, cannot be read: {error.strerror}.") from None
    return certificates
