"""The API of tournaments, with a module for each subject."""
