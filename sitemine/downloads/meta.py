"""The keys of `Request.meta` through which sitemine's components speak to each other."""

PAGES_ONLY = "sitemine_pages_only"
"""True if only a body that can be read is wanted."""

FILE_DOWNLOAD = "sitemine_file_download"
"""The `FileDownload` of a response that may be a PDF or the like."""

GIVEN_UP = "sitemine_given_up"
"""Why the body of a file is no longer wanted, on the request that asks for its status."""

PENDING = "sitemine_pending"
"""The `PendingUrl` of a request that a frontier has made."""

LEAST_DELAY = "sitemine_least_delay"
"""The Crawl-delay of the request's host."""

RETRY_AFTER = "sitemine_retry_after"
"""The wait, in seconds, that the request's response asked for."""

LOGIN = "sitemine_login"
"""True of the requests of a form login."""


SECRET_URL = "sitemine_secret_url"
"""The address to request in place of a redacted one. It is there only at the downloader."""
