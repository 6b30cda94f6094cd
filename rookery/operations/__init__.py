"""Running an installation: the server, backups and health checks."""
