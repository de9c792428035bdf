"""How each site's and each job's last run went."""
