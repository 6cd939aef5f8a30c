"""Declarations of torch's APIs, built on the families'."""
