"""Jobs that run on cron expressions."""
