"""Trains the network that tells changed letters from a changed background."""
