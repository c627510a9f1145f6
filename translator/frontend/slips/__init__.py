"""Refusing slips that Python accepts, by which a step or claim would be lost or mean nothing."""
