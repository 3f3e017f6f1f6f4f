"""Offers that must all have the same node build."""
