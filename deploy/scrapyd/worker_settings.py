"""What every worker runs with. Add your own, such as SITEMINE_CONTACT, and deploy again.

Leave SITEMINE_DB in each node's environment, so that its password is in no egg and no job list.
"""

from sitemine.settings import *  # noqa: F403

# A job has no terminal, so its log shows the progress, once a minute.
LOG_LEVEL = "INFO"
