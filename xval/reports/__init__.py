"""Presenting results. Nothing here decides a verdict."""
