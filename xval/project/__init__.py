"""The files of a project, and the cache of results."""
